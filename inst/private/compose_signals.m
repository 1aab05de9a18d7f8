## results = compose_signals (name, args)
## Functions of signals whose packages have them as compiled code, or check them
## with it.

function results = compose_signals (name, args)

  switch (name)
    case "sosfilt"
      results = in_sections (args{:});
    case "medfilt1"
      results = moving_medians (args{1}, args(2:end));
    otherwise
      results = decibels (name, args{1});
  endswitch

endfunction

function results = decibels (name, x)

  if (! (isfloat (x) && isreal (x) && ! issparse (x)))
    results = {};
  elseif (strcmp (name, "mag2db"))
    results = {20 * log10(abs (x)) + merge(x < 0, NaN, 0)};
  else
    results = {10 .^ (x / 20)};
  endif

endfunction

function results = in_sections (sections, x)

  results = {};
  if (! (isfloat (sections) && ismatrix (sections) && columns (sections) == 6
         && isfloat (x) && ! issparse (x) && all (sections(:, 4))))
    return;
  endif
  x = gpuArray (x);
  for section = gather (sections).'
    x = filter (section(1:3), section(4:6), x);
  endfor
  results = {x};

endfunction

## The numbers are the length, a block size that has no effect, and the
## dimension.
function results = moving_medians (x, args)

  results = {};
  words = args(cellfun ("ischar", args));
  numbers = {3, [], default_dimension(x)};
  given = find (! (cellfun ("ischar", args) | cellfun ("isempty", args)));
  numbers(given) = args(given);
  is_count = @(n) isscalar (n) && is_whole (n, 1);
  known = {"includenan", "omitnan", "zeropad", "truncate"};
  if (isfloat (x) && isreal (x) && ! issparse (x) && numel (numbers) == 3
      && is_count (numbers{1}) && is_count (numbers{3})
      && numbers{3} <= ndims (x) && all (ismember (words, known)))
    nan_flag = known{1 + any (strcmp (words, "omitnan"))};
    ends = merge (any (strcmp (words, "truncate")), "shrink", 0);
    results = {movmedian(gpuArray (x), numbers{[1, 3]}, nan_flag, ...
                         "Endpoints", ends)};
  endif

endfunction
