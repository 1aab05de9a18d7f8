## [best, flag, iter, norms] = bicgstabl_steps (multiply, precondition, b, goal,
##                                              maxit)
## Sleijpen and Fokkema's BiCGstab(2), from zero, for a B of norm 1.  It is
## preconditioned on the right, so that its residuals are the system's own.

function [best, flag, iter, norms] = bicgstabl_steps (multiply, precondition, b,
                                                      goal, maxit)

  apply = @(x) multiply (precondition (x));
  [best, x, u] = deal (0 * b);
  [flag, iter, least, norms] = deal (1, 0, 1, zeros (0, 1));
  ## The operator takes R to R1 and that to R2, and likewise U.
  r = b;
  [rho, alpha, omega] = deal (1, 0, 1);
  while (flag == 1 && numel (norms) < 4 * maxit)
    switch (mod (numel (norms), 4))
      case 0
        [beta, rho] = turn (b' * r, -omega * rho, alpha);
        u = r - beta * u;
        u1 = apply (u);
        alpha = rho / (b' * u1);
        [x, r] = deal (x + alpha * u, r - alpha * u1);
        [trial, residual] = deal (x, r);
      case 1
        ## This quarter's iterate is bicgstab's, which the method does not keep.
        r1 = apply (r);
        stride = projection (r1, r);
        [trial, residual] = deal (x + stride * r, r - stride * r1);
      case 2
        [beta, rho] = turn (b' * r1, rho, alpha);
        [u, u1] = deal (r - beta * u, r1 - beta * u1);
        u2 = apply (u1);
        alpha = rho / (b' * u2);
        [x, r, r1] = deal (x + alpha * u, r - alpha * u1, r1 - alpha * u2);
        [trial, residual] = deal (x, r);
      case 3
        r2 = apply (r1);
        overlap = projection (r1, r2);
        omega = projection (r2 - overlap * r1, r);
        stride = projection (r1, r) - overlap * omega;
        x += stride * r + omega * r1;
        r -= stride * r1 + omega * r2;
        u -= stride * u1 + omega * u2;
        [trial, residual] = deal (x, r);
    endswitch
    norms(end + 1, 1) = gather (norm (residual));
    if (norms(end) < least)
      [best, iter, least] = deal (trial, numel (norms) / 4, norms(end));
    endif
    if (least <= goal)
      flag = 0;
    elseif (! isfinite (norms(end)))
      flag = 4;
      norms(end, :) = [];
    endif
  endwhile
  best = precondition (best);

endfunction

function [beta, rho] = turn (rho, rho_before, alpha)

  beta = alpha * rho / rho_before;

endfunction

## The multiple of X that is nearest to Y.
function multiple = projection (x, y)

  multiple = (x' * y) / real (x' * x);

endfunction
