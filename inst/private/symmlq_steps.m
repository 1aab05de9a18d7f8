## [best, flag, iter, norms] = symmlq_steps (multiply, precondition, b, goal,
##                                           maxit)
## Paige and Saunders's SYMMLQ, from zero, for a B of norm 1.  NORMS has a row
## for each step, with the residuals of the LQ iterate and of conjugate
## gradients'.

function [best, flag, iter, norms] = symmlq_steps (multiply, precondition, b,
                                                   goal, maxit)

  [best, x, q, w_bar] = deal (0 * b);
  [flag, iter, least, norms] = deal (1, 0, 1, zeros (0, 2));
  ## The last rotation is (c, s), and ZETA and ZETA_BEFORE are the last strides.
  [c, s, zeta, zeta_before, delta_bar, epsilon] = deal (-1, 0, 0, 0, 0, 0);
  u = b;
  z = precondition (u);
  weight = gather (real (u' * z));
  k = 0;
  while (flag == 1 && k < maxit)
    k += 1;
    if (! (weight > 0))
      flag = merge (isnan (weight), 4, merge (weight < 0 || k == 1, 5, 3));
      break;
    endif

    ## Lanczos's step, in which V is the preconditioned Q.
    beta = sqrt (weight);
    [q_before, q, v] = deal (q, u / beta, z / beta);
    u = multiply (v) - beta * q_before;
    alpha = real (v' * u);
    u -= alpha * q;
    z = precondition (u);
    sums = gather ([alpha, real(u' * z), norm(u)]);
    [alpha, weight, u_norm] = deal (sums(1), sums(2), sums(3));

    x += zeta * (c * w_bar + s * v);
    w_bar = s * w_bar - c * v;
    delta = c * delta_bar + s * alpha;
    gamma_bar = s * delta_bar - c * alpha;
    rest = (k == 1) * beta - delta * zeta - epsilon * zeta_before;
    lq_norm = gather (norm (rest * q - (s * zeta) * u));
    cg_norm = abs (s * zeta - c * rest / gamma_bar) * u_norm;
    norms(k, :) = [lq_norm, cg_norm];
    if (min (lq_norm, cg_norm) < least)
      [best, iter, least] = deal (x, k, min (lq_norm, cg_norm));
      if (cg_norm == least)
        best += (rest / gamma_bar) * w_bar;
      endif
    endif
    if (least <= goal)
      flag = 0;
    elseif (! isfinite (lq_norm))
      flag = 4;
    endif

    beta = sqrt (abs (weight));
    [epsilon, delta_bar] = deal (s * beta, -c * beta);
    gamma = hypot (gamma_bar, beta);
    [c, s] = deal (gamma_bar / gamma, beta / gamma);
    [zeta_before, zeta] = deal (zeta, rest / gamma);
  endwhile

endfunction
