## results = compose_cholupdate (R, x, operation)
## With R' * p = x, the new matrix is R' * (I +- p * p') * R.  The factor of the
## middle term is known, and its product with R is a running sum of rows.

function results = compose_cholupdate (R, x, operation = "+")

  results = {};
  if (! (isfloat (R) && isfloat (x) && ! issparse (R) && ! issparse (x)
         && issquare (R) && ! isempty (R) && iscolumn (x)
         && rows (x) == rows (R) && any (strcmp (operation, {"+", "-"}))))
    return;
  endif
  R = triu (gpuArray (R));
  ## Rotations on the host need no inverse, and so take a singular R.
  if (! (allfinite (R) && allfinite (x) && all (diag (R) == abs (diag (R)))
         && rcond (R) > sqrt (eps (underlyingType (R(1) * x(1))))))
    return;
  endif
  p = R' \ x;
  sign = merge (operation == "+", 1, -1);
  totals = 1 + sign * cumsum ([0; abs(p) .^ 2]);
  if (totals(end) > 0 && totals(end) < Inf)
    [before, after] = deal (sqrt (totals(1:end - 1)), sqrt (totals(2:end)));
    below = cumsum ([conj(p(2:end, 1)) .* R(2:end, :); 0 * R(1, :)], 1,
                    "reverse");
    results = {after ./ before .* R + sign * p ./ after ./ before .* below, 0};
  endif

endfunction
