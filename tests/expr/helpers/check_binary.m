## Check each function in NAMES (separated by spaces) against the host, on each
## row of the cell PAIRS of types.  FINITE is as for special_array.

function check_binary (names, pairs, tolerance, finite = false)
  for name = strsplit (names)
    for k = 1:rows (pairs)
      for sz = {[400, 1], [0, 3], [3, 4, 5]}
        a = special_array (sz{1}, pairs{k, 1}, finite);
        b = special_array (sz{1}, pairs{k, 2}, finite);
        ## The host's own mod (intmin, -1) traps.
        is_remainder = any (strcmp (name{1}, {"mod", "rem"}));
        if (is_remainder && ! islogical (b))
          b(abs (double (b) + 1) <= 0.5 & double (a) <= -2^31) = 3;
        endif
        [a, b] = clear_of_host_faults (a, b);
        [b, a] = clear_of_host_faults (b, a);
        fcn = str2func (name{1});
        if (is_remainder)
          fcn = @(a, b) remainder (fcn, a, b);
        endif
        assert_like_host (fcn, {a, b}, tolerance, randi (2));
      endfor
    endfor
  endfor
endfunction

## gpuArrays may be logical, as in MATLAB.  The host needs them as numbers.
function r = remainder (fcn, a, b)
  if (! (isgpuarray (a) || isgpuarray (b)))
    a = merge (islogical (a), double (a), a);
    b = merge (islogical (b), double (b), b);
  endif
  r = fcn (a, b);
endfunction

## The host is wrong for an int64 times -0.5, and for the least int64 in sums.
function [n, x] = clear_of_host_faults (n, x)
  if (isa (n, "int64") && isfloat (x))
    x(x == -0.5) = -2.5;
    n = max (n, -intmax ("int64"));
  endif
endfunction
