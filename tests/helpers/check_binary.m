## Check each function in NAMES (separated by spaces) against the host, on each
## row of the cell PAIRS of types.  FINITE is as for special_array.

function check_binary (names, pairs, tolerance, finite = false)
  for name = strsplit (names)
    for k = 1:rows (pairs)
      for sz = {[400, 1], [0, 3], [3, 4, 5]}
        a = special_array (sz{1}, pairs{k, 1}, finite);
        b = special_array (sz{1}, pairs{k, 2}, finite);
        ## The host's own mod (intmin, -1) traps.
        if (any (strcmp (name{1}, {"mod", "rem"})) && ! islogical (b))
          b(abs (double (b) + 1) <= 0.5 & double (a) <= -2^31) = 3;
        endif
        ## The host also makes 0 of an int64 times -0.5.
        if (isa (a, "int64") && isfloat (b))
          b(b == -0.5 | b == -2) = -2.5;
        elseif (isa (b, "int64") && isfloat (a))
          a(a == -0.5) = -2.5;
        endif
        assert_like_host (str2func (name{1}), {a, b}, tolerance, randi (2));
      endfor
    endfor
  endfor
endfunction
