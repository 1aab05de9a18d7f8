## Random whole numbers of size SZ and of a TYPE that random_array knows.  They
## are small, so that their sums are exact in any order, and often tie.

function x = whole_numbers (sz, type)
  draw = @() round (6 * rand (sz)) - 2;
  if (strncmp (type, "complex", 7))
    x = cast (complex (draw (), draw ()), type(9:end));
  elseif (strcmp (type, "logical"))
    x = draw () > 0;
  else
    x = cast (draw (), type);
  endif
endfunction
