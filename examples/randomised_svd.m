function err = randomised_svd(n)
  % RANDOMISED_SVD  Find the leading singular vectors of a matrix on the GPU.
  %   The matrix is 4N-by-N, of rank 20 but for noise of a millionth.  ERR is
  %   the relative error of the approximation.  The method is that of Halko,
  %   Martinsson and Tropp.

  k = 20;
  A = randn(4 * n, k, 'gpuArray') * randn(k, n, 'gpuArray') / sqrt(k);
  A = A + 1e-6 * randn(size(A), 'like', A);

  [Q, ~] = qr(A * randn(n, k + 10, 'like', A), 0);
  for pass = 1:2
    [Q, ~] = qr(A' * Q, 0);
    [Q, ~] = qr(A * Q, 0);
  end
  [U, S, V] = svd(Q' * A, 'econ');
  U = Q * U(:, 1:k);

  residual = A - U * S(1:k, 1:k) * V(:, 1:k)';
  err = gather(norm(residual, 'fro') / norm(A, 'fro'));
end
