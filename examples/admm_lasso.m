function [err, nonzeros_found] = admm_lasso(n)
  % ADMM_LASSO  Recover a sparse vector of N elements on the GPU.
  %   Minimises norm(A*x - b)^2 / 2 + lambda * norm(x, 1) by the alternating
  %   direction method of multipliers.  Every sixteenth element of the true
  %   vector is 1, and ERR is the relative error.

  m = 2 * n;
  lambda = 0.01;
  rho = 1;
  A = randn(m, n, 'gpuArray') / sqrt(m);
  truth = zeros(n, 1, 'like', A);
  truth(1:16:end) = 1;
  b = A * truth + 1e-3 * randn(m, 1, 'like', A);

  R = chol(A' * A + rho * eye(n, 'like', A));
  Atb = A' * b;
  z = zeros(n, 1, 'like', A);
  u = z;
  for iteration = 1:100
    x = R \ (R' \ (Atb + rho * (z - u)));
    v = x + u;
    z = sign(v) .* max(abs(v) - lambda / rho, 0);
    u = v - z;
  end

  err = gather(norm(z - truth) / norm(truth));
  nonzeros_found = gather(nnz(z));
end
