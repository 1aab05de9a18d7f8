## -*- texinfo -*-
## @deftypefn  {} {} gpurng (@var{seed})
## @deftypefnx {} {} gpurng (@var{seed}, "philox")
## @deftypefnx {} {} gpurng ("default")
## @deftypefnx {} {} gpurng ("shuffle")
## @deftypefnx {} {} gpurng (@var{s})
## @deftypefnx {} {@var{s} =} gpurng (@dots{})
## Seed, save or restore the random numbers of the device.
##
## @code{rand}, @code{randn} and @code{randi} draw gpuArrays from one stream,
## which is separate from the host's.  @var{seed} is a whole number from 0 to
## @code{flintmax}.  @qcode{"default"} is seed 0, with which Octave starts, and
## @qcode{"shuffle"} takes a seed from the clock.  @var{s} holds the settings
## from before the call, in the fields @code{Type}, @code{Seed} and
## @code{State}; pass it back to draw the same numbers again.
##
## The generator is Philox-4x32-10.  A seed gives the same numbers on every
## device, those of @code{randn} to within rounding.  They are not MATLAB's.
##
## @example
## @group
## gpurng (42);
## s = gpurng ();
## a = rand (3, "gpuArray");
## gpurng (s);
## isequal (a, rand (3, "gpuArray"))
##   @result{} 1
## @end group
## @end example
## @seealso{gpuArray, rand, randn, randi}
## @end deftypefn

function s = gpurng (setting, generator)

  state = __gpu_random_state__ ();
  if (nargin > 1 && ! is_philox (generator))
    invalid ("gpurng", "the only GENERATOR is \"philox\", not %s",
             describe (generator));
  endif
  if (nargin > 0)
    __gpu_random_state__ (state_for (gather (setting)));
  endif
  if (nargin == 0 || nargout > 0)
    s = struct ("Type", "philox", "Seed", double (state(1)), "State", state);
  endif

endfunction

function tf = is_philox (name)

  tf = ischar (name) && any (strcmpi (name, {"philox", "philox4x32-10"}));

endfunction

## The seed, and the position in its stream.
function state = state_for (setting)

  if (isstruct (setting))
    if (! (isscalar (setting) && all (isfield (setting, {"Type", "State"}))
           && is_philox (setting.Type) && isa (setting.State, "uint64")
           && numel (setting.State) == 2))
      invalid ("gpurng", "S must be a struct that gpurng returned");
    endif
    state = setting.State;
  elseif (ischar (setting) && strcmpi (setting, "default"))
    state = [0, 0];
  elseif (ischar (setting) && strcmpi (setting, "shuffle"))
    ## Workers that start together differ in their process ids.
    microseconds = mod (round (time () * 1e6), 2^31);
    state = [microseconds * 2^22 + mod(getpid (), 2^22), 0];
  elseif (isnumeric (setting) && isreal (setting) && isscalar (setting)
          && setting >= 0 && setting <= flintmax () && setting == fix (setting))
    state = [full(double (setting)), 0];
  else
    invalid ("gpurng", ["SEED must be a whole number from 0 to flintmax, ", ...
                        "\"default\" or \"shuffle\", not %s"],
             describe (setting));
  endif

endfunction

%!test
%! before = gpurng (42);
%! a = gather (rand (3, "gpuArray"));
%! gpurng (42);
%! assert (gather (rand (3, "gpuArray")), a);
%! gpurng (before);

%!error id=gpu:invalid-input gpurng (-1)
