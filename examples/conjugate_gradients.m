function [err, iterations] = conjugate_gradients(n)
  % CONJUGATE_GRADIENTS  Solve a dense system of N equations on the GPU.
  %   The matrix is the covariance of N noisy samples of a random process.
  %   ERR is the relative error of the solution.

  t = gpuArray(1:n)' / 10;
  A = exp(-abs(t - t')) + eye(n, 'gpuArray');
  truth = randn(n, 1, 'gpuArray');
  b = A * truth;

  x = zeros(n, 1, 'like', b);
  r = b;
  p = r;
  rho = r' * r;
  goal = 1e-20 * rho;
  for iterations = 1:200
    q = A * p;
    alpha = rho / (p' * q);
    x = x + alpha * p;
    r = r - alpha * q;
    previous = rho;
    rho = r' * r;
    if rho < goal
      break
    end
    p = r + (rho / previous) * p;
  end

  err = gather(norm(x - truth) / norm(truth));
end
