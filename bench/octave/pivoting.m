## Prints how much longer economy-size QR takes with pivoting.

function pivoting ()
  ## Rows, columns and pages; and the ranks, as shares of the shorter side.
  cases = {[8, 3, 2^21], 1; [32, 32, 2^15], 1; [256, 16, 2^13], 1; ...
           [128, 128, 2048], 1; [512, 512, 8], 1; [512, 512, 90], 1; ...
           [512, 512, 90], 0.5; [512, 512, 90], (1:90) / 90; ...
           [4096, 4096, 1], 1; [4096, 4096, 1], 0.1; [2^20, 64, 1], 1; ...
           [8192, 24000, 1], 1; [500, 30000, 1], 1; [100, 200000, 1], 1; ...
           [300, 900, 88], 1; [100, 400, 600], 1; [48, 600, 800], 1; ...
           [100, 2000, 120], 1};
  printf ("| size | rank | plain, ms | pivoted, ms | factor |\n");
  printf ("| --- | --- | --- | --- | --- |\n");
  for c = cases'
    sz = c{1};
    ranks = ceil (c{2} * min (sz(1:2)));
    A = pages_of (sz, ranks);
    plain = 1e3 * gputimeit (@() gpu_qr (A, "econ"), 2);
    pivoted = 1e3 * gputimeit (@() gpu_qr (A, "econ", "vector"), 3);
    printf ("| %s | %s | %.3g | %.3g | %.1f |\n", joined (size (A), "x"),
            joined (unique (ranks([1, end])), " to "), plain, pivoted,
            pivoted / plain);
  endfor
endfunction

function A = pages_of (sz, ranks)
  A = randn (sz, "gpuArray");
  if (any (ranks < min (sz(1:2))))
    kept = (1:sz(1)) <= reshape (ranks, 1, 1, []);
    A = pagemtimes (randn (sz([1, 1, 3]), "gpuArray") .* kept, A);
  endif
endfunction

function text = joined (numbers, between)
  text = strjoin (strsplit (num2str (numbers)), between);
endfunction
