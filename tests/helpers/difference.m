## How two host arrays differ in class, size, storage or values; "" if they do
## not.  TOLERANCE is in units of eps, relative to each element.  NaN matches
## NaN.

function text = difference (actual, expected, tolerance = 0)
  text = "";
  if (! strcmp (class (actual), class (expected))
      || ! size_equal (actual, expected)
      || issparse (actual) != issparse (expected)
      || iscomplex (actual) != iscomplex (expected))
    text = sprintf ("%s, not %s", describe (actual), describe (expected));
    return;
  endif
  actual = full (actual(:));
  expected = full (expected(:));
  same = matches (real (actual), real (expected), expected, tolerance) ...
         & matches (imag (actual), imag (expected), expected, tolerance);
  k = find (! same, 1);
  if (! isempty (k))
    text = sprintf ("element %d is %s, not %s", k, num2str (actual(k), 20),
                    num2str (expected(k), 20));
  endif
endfunction

function same = matches (actual, expected, whole, tolerance)
  same = actual == expected | (isnan (actual) & isnan (expected));
  if (tolerance > 0 && isfloat (whole))
    scale = merge (isfinite (whole), abs (whole), abs (expected));
    same |= abs (actual - expected) <= tolerance * eps (scale);
  endif
endfunction
