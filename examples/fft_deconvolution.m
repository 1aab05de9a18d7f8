function [err, blurred_err] = fft_deconvolution(n)
  % FFT_DECONVOLUTION  Sharpen a blurred, noisy N-by-N image on the GPU.
  %   ERR and BLURRED_ERR are the relative errors after and before a Wiener
  %   filter.

  [x, y] = meshgrid(gpuArray(0:n - 1));
  truth = 1 + sin(2 * pi * x / 8) .* cos(2 * pi * y / 16);
  truth = truth .* (hypot(x - n / 2, y - n / 2) < 0.4 * n);

  % A Gaussian blur, centred on the first pixel and wrapped round the edges.
  psf = exp(-(min(x, n - x).^2 + min(y, n - y).^2) / (2 * 1.5^2));
  H = fft2(psf / sum(psf(:)));
  blurred = real(ifft2(H .* fft2(truth))) + 1e-4 * randn(n, 'gpuArray');

  restored = real(ifft2(conj(H) .* fft2(blurred) ./ (abs(H).^2 + 1e-6)));

  scale = norm(truth, 'fro');
  err = gather(norm(restored - truth, 'fro') / scale);
  blurred_err = gather(norm(blurred - truth, 'fro') / scale);
end
