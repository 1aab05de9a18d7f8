function err = ridge_regression(n)
  % RIDGE_REGRESSION  Fit N weights to 16N noisy samples on the GPU.
  %   ERR is the relative error of the weights.

  m = 16 * n;
  lambda = 0.1;
  X = 3 + 2 * randn(m, n, 'gpuArray');
  truth = randn(n, 1, 'gpuArray');
  y = X * truth + 5 + 0.01 * randn(m, 1, 'gpuArray');

  scale = std(X);
  Z = (X - mean(X)) ./ scale;
  w = (Z' * Z + lambda * eye(n, 'like', Z)) \ (Z' * (y - mean(y)));
  w = w ./ scale';

  err = gather(norm(w - truth) / norm(truth));
end
