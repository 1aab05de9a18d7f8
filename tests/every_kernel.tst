## A short pass through every kernel, in each of its tiers.  Racecheck takes
## hours on the whole suite, and this is its quick check: add new kernels here.

%!function check_few_iterations (A, maxit, varargin)
%!  b = full (A * random_array ([columns(A), 1], class (A)));
%!  [x, flag, relres, iter, resvec] = gpu_lsqr (A, b, 0, maxit, varargin{:});
%!  slack = 1000 * eps (class (A));
%!  assert (flag != 4 && iter > 0 && relres < 0.5);
%!  assert (norm (b - A * x) / norm (b), relres, slack);
%!  assert (resvec(end) / norm (b), relres, slack);
%!endfunction

%!function steps = steps_to_one (k, next)
%!  for steps = 1:99
%!    k = next(k);
%!    if (k == 1)
%!      break;
%!    endif
%!  endfor
%!endfunction

%!test # axpby and mean
%! seed_random (1);
%! for type = float_types ()
%!   x = random_array ([4099, 5], type{1});
%!   check_axpby (2, x, 3, x);
%!   check_axpby (2, x, 3, x(:, 1));
%!   for dim = 1:3
%!     check_mean (x, dim);
%!     check_mean (x(:, 1:3), dim, "omitnan", rand (4099, 3));
%!   endfor
%!   check_mean (random_array ([3, 9001], type{1}), 2);
%!   check_mean (random_array ([20001, 1], type{1}), 1, "omitnan",
%!               rand (20001, 1));
%! endfor
%! check_mean (randi (255, 20001, 2, "uint8"), 1);

%!test # QR: each shape of team, TSQR, wide pages, panels, and the library
%! seed_random (2);
%! sizes = [3, 3, 33; 8, 3, 33; 7, 7, 17; 11, 11, 9; 16, 8, 9; 32, 8, 5;
%!          30, 30, 3; 40, 40, 3; 64, 64, 1; 70, 70, 1; 100, 8, 3; 200, 20, 1;
%!          200, 40, 1; 300, 5, 2; 3, 40, 2; 9, 9, 17; 81, 81, 1; 9, 9, 513];
%! for type = float_types ()
%!   for sz = sizes.'
%!     A = random_array (sz.', type{1});
%!     [Q, R] = gpu_qr (A, "econ");
%!     check_factors (A, Q, R, true);
%!   endfor
%! endfor
%! for A = {randn(130, 34), randn(513, 2, "single"), complex(randn (33, 33, 129), 1)}
%!   [Q, R] = gpu_qr (A{1});
%!   check_factors (A{1}, Q, R, false);
%! endfor

%!test # pivoting and the page functions
%! seed_random (3);
%! for type = float_types ()
%!   for sz = [8, 3; 20, 4; 70, 7; 12, 10; 3, 5; 3, 3; 9, 9; 34, 34; 80, 80].'
%!     A = pages_of_rank (sz(1), sz(2), repmat (min (sz), 1, 3), type{1});
%!     B = cast (page_times (A, random_array ([sz(2), 2, 3], type{1})), class (A));
%!     X = pagemldivide (A, B);
%!     assert_columns (X, each_page (@mldivide, A, B), 30 * max (sz));
%!     assert_columns (pagefun (@mtimes, A, X), B, 100 * max (sz));
%!   endfor
%!   for sz = [6, 4; 300, 9].'
%!     A = random_array (sz.', type{1});
%!     [Q, R, p] = gpu_qr (A, 0);
%!     check_factors (A(:, p), Q, R, true);
%!   endfor
%! endfor

%!test # the team kernels on pages: a thread, part of a warp, and whole warps
%! seed_random (30);
%! for type = {"double", "complex single"}
%!   for n = [3, 7, 40]
%!     A = pages_of_rank (n, n, repmat (n, 1, 5), type{1});
%!     G = A + pagectranspose (A) + 3 * full (eye (n));
%!     R = pagefun (@chol, G);
%!     assert_columns (pagemtimes (R, "ctranspose", R, "none"), G, 30 * n);
%!     assert_columns (pagepinv (A), pageinv (A), 30 * n);
%!     for X = {A, G}
%!       [V, D] = pageeig (X{1});
%!       assert_columns (pagemtimes (V, D), pagemtimes (X{1}, V), 100 * n);
%!     endfor
%!     assert (pagefun (@det, G), prod (pageeig (G)), -30 * n * eps (class (A)));
%!   endfor
%! endfor

%!test # LSQR: dense teams; sparse in a cluster, in a grid, and with long lines
%! seed_random (4);
%! for type = float_types ()
%!   for sz = [700, 5; 40, 600].'
%!     check_few_iterations (random_array (sz.', type{1}), 4);
%!   endfor
%! endfor
%! for type = {"double", "complex double"}
%!   check_few_iterations (random_sparse (300, 100, 500, type{1}), 3);
%!   A = random_sparse (5000, 1000, 20000, type{1});
%!   check_few_iterations (A, 3);
%!   A(:, 7) = 0.05;
%!   check_few_iterations (A, 3);
%! endfor
%! for A = {randn(600, 6), random_sparse(600, 6, 900, "double")}
%!   for name = {"columns", "sketch"}
%!     b = A{1} * (1:6)' + randn (600, 1);
%!     x = gpu_lsqr (A{1}, b, 1e-8, 10, "Preconditioner", name{1});
%!     assert (x, A{1} \ b, -1e-6);
%!   endfor
%! endfor

%!test # LSQR with several right-hand sides
%! seed_random (4);
%! for A = {randn(3000, 6), random_sparse(600, 6, 300, "double")}
%!   B = randn (rows (A{1}), 4);
%!   assert (gpu_lsqr (A{1}, B, 1e-5, 10), A{1} \ B, 1e-4);
%! endfor

%!test # Jacobi in tiles, in strips and on a matrix, and multigrid
%! seed_random (5);
%! for type = {"double", "single"}
%!   U0 = random_array ([71, 53], type{1});
%!   check_jacobi (U0, U0, 0.3, 13);
%!   check_jacobi (U0(1:40, :), 1, 0.3, 21);
%!   check_jacobi (U0, U0, [0.3, 0.5], 10, 0.8, rand (71, 53) < 0.1);
%! endfor
%! U0 = rand (40, 6001);
%! assert_same (gpu_jacobi (U0, U0, 1, 0, 11),
%!              plain_sweeps (U0, U0, 1, 11, 1, []));
%! U0 = rand (1473, 1472);
%! assert_same (gpu_jacobi (U0, U0, 1, 0, 2),
%!              plain_sweeps (U0, U0, 1, 2, 1, []));
%! check_poisson (rand (70, 45), 1, 1, [], 25);
%! check_poisson (rand (40, 70), 1, [1, 9], rand (40, 70) < 0.02, 25);
%! assert (gpu_poisson (300 * ones (70, 45), 1), ...
%!         300 + direct_poisson (zeros (70, 45), 1, 1, []), 1e-3);
%! for sz = {[66, 33, 5], [17, 9, 4]}
%!   check_box_sweeps (setfield (random_box (sz{1}, "double"), "c", []), 4, 1);
%! endfor
%! A = 20 * eye (9) + rand (9);
%! assert (gpu_jacobi (A, A * ones (9, 1), 1e-9), ones (9, 1), 1e-8);

%!test # sums over shares of a vector, and teams on the rows of a multigrid cycle
%! A = gpuArray (gallery ("poisson", 50));
%! for solver = {@pcg, @minres}
%!   [x, flag] = solver{1} (A, A * ones (2500, 1), 1e-9, 30, gpu_amg (A));
%!   assert ([gather(x); flag], [ones(2500, 1); 0], 1e-6);
%! endfor

%!test # generated kernels: plain, tiled, and reductions within and across blocks
%! seed_random (6);
%! x = round (99 * randn (300, 70));
%! assert_like_host (@(x) 2 * x(2:end, :) - x(1, :), {x});
%! assert_like_host (@(x) x(1:70, :)' - x(71:140, :)', {x});
%! assert_like_host (@(x) sum (x(1:2100)' < x(1:2100), 2), {x});
%! for y = {x, x(:), x(:)', reshape(x, 3, [])}
%!   for dim = 1:2
%!     assert_like_host (@(x) sum (x, dim), y);
%!     assert_like_host (@(x) max (x, [], dim), y, 0, [], 2);
%!     assert_like_host (@(x) vecnorm (x, 2, dim), y, 4);
%!   endfor
%! endfor

%!test # routines: loops of unequal length, a table, and elements that fail
%! next = ceil ((1:600) / 2);
%! for k = {1:600, 1:900}
%!   assert_like_host (@(k) arrayfun (@(k) steps_to_one (k, next), k), k);
%! endfor

%!test # masks, repeated indices, scans, sorts, convolutions and spectra
%! seed_random (7);
%! x = round (99 * randn (300, 70));
%! assert_like_host (@(x) x(x > 0), {x});
%! place = @(x, k) subsasgn (x, substruct ("()", {k}), 1:500);
%! assert_like_host (place, {x, randi(99, 1, 500)});
%! for y = {x, x(:), x'}
%!   assert_like_host (@cumsum, y);
%!   assert_like_host (@(x) cumsum (x, 2), y);
%!   assert_like_host (@sort, y, 0, [], 2);
%! endfor
%! assert_like_host (@conv2, {x, x(1:7, 1:3)});
%! assert_like_host (@conv, {x(1:900), x(1:11)});
%! g = gpuArray (x);
%! assert (gather (ifft2 (fft2 (g))), x, 1e-10);
%! assert (gather (g(1:70, :) \ g(1:70, 1)), eye (70, 1), 1e-10);
%! gpurng (1);
%! assert (gather (sum (rand (1e4, 1, "gpuArray"))), 5000, 200);

%!test # pivoting of wide pages: in a team, and by shortlists
%! seed_random (12);
%! for A = {randn(27, 600, 3), randn(6, 8200), randn(5, 9000, 2)}
%!   [Q, R, p] = gpu_qr (A{1}, "vector");
%!   check_factors (each_page (@(a, p) a(:, p), A{1}, p), Q, R, false);
%! endfor

%!test # small products in each tile, pivoting by steps, and large teams
%! seed_random (8);
%! for sz = [20, 130, 130, 520; 10, 260, 260, 520; 3000, 20, 300, 9]
%!   A = single (randi (9, sz(1), sz(3)));
%!   B = single (randi (9, sz(3), sz(2)));
%!   assert_like_host (@(A, B) B(1, :) + A * B, {A, B});
%! endfor
%! for A = {randn(520, 17), random_array([130, 130], "complex single")}
%!   [Q, R, p] = gpu_qr (A{1}, "econ", "vector");
%!   check_factors (A{1}(:, p), Q, R, true);
%!   [Q, R] = gpu_qr (A{1}, "econ");
%!   check_factors (A{1}, Q, R, true);
%! endfor
