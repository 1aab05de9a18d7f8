function err = spectral_pde(n)
  % SPECTRAL_PDE  Grow a periodic surface on an N-by-N grid on the GPU.
  %   Solves h_t = nu * laplace(h) + |grad(h)|^2 / 2 by a Fourier method, with
  %   exact diffusion and Heun's steps for the rest.  N is even.  ERR is the
  %   largest difference from the solution by Cole and Hopf's transformation.

  nu = 0.5;
  dt = 0.01;
  steps = 50;
  x = gpuArray(0:n - 1) * (2 * pi / n);
  exact = @(t) 2 * nu * log(2 + exp(-2 * nu * t) * cos(x') .* cos(x));

  k = gpuArray([0:n / 2 - 1, -n / 2:-1]);
  decay = exp(-nu * dt * (k'.^2 + k.^2));
  k(n / 2 + 1) = 0;  % The highest frequency has no first derivative.
  dx = 1i * k;
  dy = dx.';
  growth = @(H) fft2(real(ifft2(dx .* H)).^2 + real(ifft2(dy .* H)).^2) / 2;

  H = fft2(exact(0));
  for step = 1:steps
    G = growth(H);
    guess = decay .* (H + dt * G);
    H = decay .* (H + dt / 2 * G) + dt / 2 * growth(guess);
  end

  difference = real(ifft2(H)) - exact(steps * dt);
  err = gather(max(abs(difference(:))));
end
