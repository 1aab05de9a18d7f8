## What statements on large arrays share, judged by counts.

## The cost of FCN (ARGS{:}) on the device, whose result must be the host's.
%!function cost = checked_cost (fcn, varargin)
%!  resident = cellfun (@gpuArray, varargin, "UniformOutput", false);
%!  cost = cost_of (@() fcn (resident{:}));
%!  assert_same (gather (fcn (resident{:})), fcn (varargin{:}));
%!endfunction

%!function u = reaction (u, v)
%!  n = rows (u);
%!  spread = @(a) a([n, 1:n-1], :) + a([2:n, n], :) + circshift (a, 1, 2);
%!  for k = 1:6
%!    both = u .* v;
%!    u = spread (u) / 4 - both / 8;
%!    v = spread (v) / 4 + both / 8;
%!  endfor
%!endfunction

%!test # a loop of stencils on two fields is one kernel a round
%! seed_random (1);
%! cost = checked_cost (@reaction, rand (253, 250), rand (253, 250));
%! assert ([cost.kernels, cost.uploads], [6, 0]);
%! assert (cost.peak <= 4 * 8 * 253 * 250);

%!test # shifts of shifts, and two runs of one array end to end
%! x = reshape (1:131 * 130 * 2, 131, 130, 2);
%! for f = {@(x) circshift (circshift (x, [3, 1]), [-5, 2, 1]), ...
%!          @(x) circshift (x + 1, 7)(end:-1:1, 2:2:end, 2), ...
%!          @(x) [x(2:end, :, :); x(1, :, :)] ...
%!               - [x(:, 1, :), x(:, 1:end-1, :)], ...
%!          @(x) x(:)'([end, 1:end-1])', ...
%!          @(x) sum (circshift (x, [1, 2]), 2), ...
%!          @(x) circshift (x(:, :, 1), [1, 2])'}
%!   cost = checked_cost (f{1}, x);
%!   assert ([cost.kernels, cost.uploads], [1, 0]);
%! endfor
%! assert_like_host (@(x) circshift (x([1, 1:end-1], :, :), 9), {x});
%! assert_like_host (@(x) x([2:end, end + 1, 1], :), {x});

%!function y = shifted_twice (x)
%!  next = [2:numel(x), 1];
%!  y = x(next) + x(next);
%!  next(7) = 1;
%!  y -= x(next);
%!endfunction

%!test # an index vector that changes is read again
%! assert_like_host (@shifted_twice, {(1:2e4)'});

%!function count = escapes (start)
%!  [z, count] = deal (start, 0 * real (start));
%!  for k = 1:40
%!    z = z .* z + start;
%!    count += abs (z) <= 2;
%!  endfor
%!endfunction

%!test # several rounds of an element-wise loop stay in registers
%! start = linspace (-2, 1, 131) + 1i * linspace (0.01, 1.5, 130)';
%! cost = checked_cost (@escapes, start);
%! assert (cost.kernels <= 6 && cost.downloads == 0);

%!test # the size of a complex number beside a bound
%! z = complex ([3, 3, 3, NaN, NaN, 0], [4, 4 + 1e-14, 4 - 1e-14, 1, Inf, 0]);
%! z = repmat (z, 3000, 1);
%! assert_like_host (@(z) (abs (z) <= 5) + 2 * (abs (z) > 5), {z});

%!function X = midpoints (X)
%!  slope = @(X) [X(:, 2) - X(:, 1), X(:, 1) .* (2 - X(:, 3)), ...
%!                X(:, 1) .* X(:, 2)];
%!  for k = 1:8
%!    first = slope (X);
%!    X = X + slope (X + first / 64) / 32;
%!  endfor
%!endfunction

%!test # columns that are joined and taken apart again are never stored
%! seed_random (2);
%! cost = checked_cost (@midpoints, rand (17001, 3));
%! assert (cost.kernels <= 4 && cost.peak <= 2 * 8 * 17001 * 3);

%!function x = bounced (x, v)
%!  m = x < 0.5;
%!  x(m) = 1 - x(m) / 2 + abs (v(m)) .^ 2;
%!  x(v > 0.5) *= 3;
%!  x(x > 2) = -x(x > 2);
%!endfunction

%!test # an update through a mask does not wait
%! seed_random (3);
%! cost = checked_cost (@bounced, rand (130), rand (130));
%! assert ([cost.kernels, cost.downloads], [1, 0]);

%!function x = assigned (x, to, value)
%!  x(to) = value (x);
%!endfunction

%!test # any other use of the masked elements sees them alone
%! x = reshape (1:2e4, 200, 100);
%! for f = {@(x) size (2 * x(x > 7)), @(x) x(x < 4) * x(x < 4)', ...
%!          @(x) {x(x < 4) + 1}{1}, @(x) x(x < 4) + x(x < 5), ...
%!          @(x) x(x < 4) + x(x == 9), @(x) x(x < 4) * x(x < 4), ...
%!          @(x) assigned (x, x < 4, @(x) -x(x > 19997)), ...
%!          @(x) assigned (x, x < 4, @(x) sqrt (4 - x(x < 4)) .^ 2 > 2.5), ...
%!          @(x) assigned (x, x < 0, @(x) -x(x < 0))}
%!   assert_like_host (f{1}, {x});
%! endfor

%!function s = walk (n, type)
%!  gpurng (5);
%!  s = ones (n, 1, type, "gpuArray");
%!  for k = 1:8
%!    s = s .* exp (randn (n, 1, type, "gpuArray") / 9);
%!    s += rand (n, 1, "gpuArray");
%!  endfor
%!  s = s + rand (1, "gpuArray");
%!endfunction

%!test # numbers that are drawn inside a kernel are those of the seed
%! for type = {"double", "single"}
%!   assert (cost_of (@() walk (20003, type{1})).kernels <= 4);
%!   fused = gather (walk (20003, type{1}));
%!   was_on = gpu_fusion (false);
%!   plain = gather (walk (20003, type{1}));
%!   gpu_fusion (was_on);
%!   assert_same (fused, plain);
%! endfor

%!function pull = forces (p)
%!  [dx, dy] = deal (p(:, 1)' - p(:, 1), p(:, 2)' - p(:, 2));
%!  near = dx .^ 2 + dy .^ 2 < 900;
%!  along = sum (dx .* near, 2);
%!  across = sum (dy .* near, 2);
%!  pull = along + 2 * across + 1;
%!endfunction

%!function y = rewritten_columns (x)
%!  [a, b, row] = deal (x(:, 2), x(:, 2), x(3, :));
%!  a(7) = -1;
%!  later = x(:, 2) + x(:, 1);
%!  x(:, 1) = b;
%!  x(3, 2) = -2;
%!  y = [a, b, later, x(:, 1), x(:, 2), x(:, 3) + x(3, :)(2) * row(2)];
%!endfunction

%!test # a column that is named twice gives two values
%! seed_random (24);
%! checked_cost (@(x) rewritten_columns (x + 1), randi (99, 20011, 3));
%! checked_cost (@rewritten_columns, randi (99, 20011, 3));
%! for place = {0, 4, 1.5, NaN}
%!   assert_like_host (@(x) x(:, place{1}), {ones(20011, 3)});
%! endfor

%!test # sums over all pairs share a pass, and store no matrix
%! seed_random (4);
%! for type = {"double", "single"}
%!   cost = checked_cost (@forces, randi (99, 601, 2, type{1}));
%!   assert (cost.kernels == 2 && cost.peak < 2 * 601 ^ 2);
%! endfor

%!test # nor do products with a tiny inner dimension, or with a few vectors
%! seed_random (5);
%! [p, q, w] = deal (randi (9, 601, 3), randi (9, 523, 3), randi (9, 523, 2));
%! for f = {@(p, q, w) max (p * q', 50) * w, ...
%!          @(p, q, w) w(:, 1)' * (q * p' + 1), ...
%!          @(p, q, w) min (q * p', [], 2)}
%!   assert (checked_cost (f{1}, p, q, w).peak < 4 * 601 * 523);
%! endfor

%!test # over many pairs, a thread of a card takes several results
%! seed_random (12);
%! for type = {"double", "single"}
%!   assert (checked_cost (@forces, randi (99, 2083, 2, type{1})).kernels, 2);
%!   for sz = [1027, 450001; 4099, 11]
%!     [x, y] = deal (randi (999, sz(1), 1, type{1}), randi (999, 1, sz(2), type{1}));
%!     checked_cost (@(x, y) nthargout (2, @min, abs (x - y), [], 2), x, y);
%!     checked_cost (@(x, y) sum (mod (x' + y', 3) .^ 3), x, y);
%!     checked_cost (@(x, y) any (x == y, 2), x, y);
%!   endfor
%! endfor

%!test # its quotients and roots of singles are correctly rounded
%! seed_random (23);
%! ## Sums of these are exact in double precision.
%! [x, y] = deal (1 + rand (1501, 1, "single"), 1 + rand (1, 2903, "single"));
%! checked_cost (@(x, y) sum (double (x ./ y), 2), x, y);
%! checked_cost (@(x, y) sum (double (1 ./ (x .* y)), 2), x, y);
%! checked_cost (@(x, y) sum (double (sqrt (abs (x .* y))), 2), x, y);
%! ends = single ([0; -0; 1e-45; 1e-39; 2e-38; 3e-31; 2e-30; 1; 8e37; 3e38; Inf; NaN]);
%! x = [ends; pow2(x, randi ([-149, 126], size (x)))];
%! y(1:numel (ends)) = -ends;
%! for f = {@rdivide, @(x, y) 1 ./ (x ./ y), @(x, y) sqrt (abs (x .* y))}
%!   for k = 1:numel (ends) + 2
%!     picks = gpuArray (single ((1:numel (y)) == k));
%!     terms = @(x, y) merge (picks > 0 & true (size (x)), f{1} (x, y), single (0));
%!     assert_same (gather (sum (terms (gpuArray (x), gpuArray (y)), 2)), f{1} (x, y(k)) + 0);
%!   endfor
%! endfor

%!test # an exponent that is written into such a kernel gives the same powers
%! seed_random (13);
%! x = gpuArray (single ([0; 1e-42; 1e-20; 1e20; Inf; NaN; rand(2100, 1)]));
%! picks = gpuArray (single ((1:2048) == 7));
%! for exponent = [-8, -1.5, -0.5, 0.5, 2.5, 3, 0.3]
%!   terms = @(picks) merge (picks > 0 & true (size (x)),
%!                           (abs (x) + 0 * abs (picks)) .^ exponent, single (0));
%!   assert_same (gather (sum (terms (picks), 2)), gather (x .^ exponent));
%! endfor

%!test # a sum that waits does not keep a large array alive
%! before = __gpu_bytes_in_use__ ();
%! total = sum (gpuArray (ones (300, 1000)) + 1, 2);
%! assert (__gpu_bytes_in_use__ () - before < 1e5);
%! assert_same (gather (total), repmat (2000, 300, 1));

%!function U = diffused (U, i, j, k)
%!  for round = 1:2
%!    U(i, j, k) = U(i - 1, j, k) / 2 + U(i, j + 1, k) / 4 + U(i, j, k) / 8;
%!  endfor
%!endfunction

%!test # an interior goes straight into a second array
%! seed_random (6);
%! U = rand (127, 66, 35, "single");
%! cost = checked_cost (@(U) diffused (U, 2:126, 2:65, 2:34), U);
%! assert ([cost.kernels, cost.peak], [6, 2 * sizeof(U)]);
%! assert_like_host (@(U) diffused (U, 3:127, 2:63, ":"), {U});
%! assert_like_host (@(U) diffused (U, 9:124, 1:65, ":"), {U});
%! assert_like_host (@(U) diffused (U, 10:126, 1:65, ":"), {U});
%! x = complex (rand (2^18 + 3, 2), 1);
%! assert_like_host (@(x) diffused (x, 4:2^18, 1, 1), {x});
%! x = int16 (1000 * rand (9, 2^15));
%! assert_like_host (@(x) diffused (x, 2:8, 1:2^15 - 1, 1), {x});

%!function f = streamed (f, planes)
%!  for round = 1:2
%!    level = max (f, [], 3);
%!    for k = planes
%!      f(:, :, k) = circshift (f(:, :, k) / 2 + level / 4, [k, 1 - k]);
%!    endfor
%!  endfor
%!endfunction

%!test # planes that are shifted in turn share a kernel
%! seed_random (7);
%! f = rand (131, 130, 7, "single");
%! assert (checked_cost (@(f) streamed (f, 1:7), f).kernels, 4);
%! assert_like_host (@(f) streamed (f, [2, 2, 7, 2]), {f});
%! assert_like_host (@(f) streamed (f, 19:-1:1), {rand(131, 130, 19)});

%!function [f, old, plane] = shifted_among_readers (f)
%!  old = f;
%!  plane = f(:, 2);
%!  f(:, 2) = f([end, 1:end-1], 2);
%!  f(:, 1) = f(:, 2) + f(:, 1);
%!  f(5) = 0;
%!  f(:, 3) = circshift (f(:, 3), 4);
%!  f = f .* f;
%!endfunction

%!test # and leave other variables as they were
%! seed_random (8);
%! f = rand (20001, 8);
%! [got{1:3}] = shifted_among_readers (gpuArray (f));
%! [want{1:3}] = shifted_among_readers (f);
%! cellfun (@(g, w) assert_same (gather (g), w), got, want);

%!function f = one_plane_shifted (x)
%!  f = x + 1;
%!  f(1) = 0;
%!  f(:, 2) = circshift (f(:, 2), 1);
%!endfunction

%!test # one plane of many does not cost a second array
%! x = reshape (1:20001 * 16, [], 16);
%! assert (checked_cost (@one_plane_shifted, x).peak < 1.2 * sizeof (x));

%!function y = interpolated (table, x)
%!  x = min (max (x, 1), numel (table) - 1);
%!  y = table(floor (x) + 1) - table(floor (x));
%!endfunction

%!test # an index that is clamped needs no check, and any other gets one
%! x = [NaN; Inf; -Inf; linspace(-9, 120, 2e4)'];
%! table = (1:100)' .^ 2;
%! cost = checked_cost (@interpolated, table, x);
%! assert ([cost.kernels, cost.downloads], [1, 0]);
%! for index = {@(x) min (max (floor (x), 0), 100), ...
%!              @(x) min (max (ceil (x), 1), 100) + 1, ...
%!              @(x) min (max (x, 1), 100)}
%!   assert_like_host (@(table, x) table(index{1} (x)), {table, x});
%! endfor

%!test # values that were logical need no look for NaN, until they change
%! alive = single (gpuArray (magic (200)) > 9);
%! wait (gpuDevice ());
%! before = __gpu_counts__ ().downloads;
%! next = single (alive & ! circshift (alive, 1));
%! again = next | alive;
%! assert (__gpu_counts__ ().downloads, before);
%! assert_same (gather (again), magic (200) > 9);
%! alive(7) = NaN;
%! warning ("off", "gpu:host-fallback", "local");
%! fail ("alive & true", "NaN");

%!test # evenly spaced indices that are not a range, and others nearly so
%! x = magic (50);
%! X = gpuArray (x);
%! i = [2:49];
%! for k = {i + 1, 51 - i, 0 * i + 3, reshape(i, 6, 8), [i(1:20), 7, i(22:end)]}
%!   assert_same (gather (X(k{1})), x(k{1}));
%!   assert_same (gather (X(k{1}, k{1})), x(k{1}, k{1}));
%! endfor
%! for k = {i - 2, i + 0.5, i + 2, [i(1:20), 22 + 1e-9, i(22:end)], ...
%!          [i(1:20), NaN, i(22:end)]}
%!   assert (error_of (@() X(k{1}, 1)).identifier,
%!           error_of (@() x(k{1}, 1)).identifier);
%! endfor

%!test # indices in two runs, and others nearly so
%! x = (1:3000)' .^ 2;
%! X = gpuArray (x);
%! for k = {[99, 1:98], [2:99, 1], [1, 1:98], [2:99, 99], [50:99, 1:49]', ...
%!          [5, 6, 9:2:99], [1:2:41, 70:2:99], [99:-1:50, 3000:-1:2000], ...
%!          [1:40, 50:60, 62:99], [1:40, 7, 42:99], [7, 9, 1:40, 9, 7]}
%!   assert_same (gather (X(k{1})), x(k{1}));
%!   assert_same (gather (repmat (X, 1, 9)(k{1}, 2)), x(k{1}(:)));
%! endfor
%! for k = {[0, 1:98], [2:99, 3001], [1:40, 50.5:60], [NaN, 1:98], [1:98, Inf]}
%!   assert (error_of (@() X(k{1})).identifier, error_of (@() x(k{1})).identifier);
%! endfor

%!function y = neighbours (table, x, reach)
%!  i = floor (x);
%!  y = table(i + 1) + table(i + reach) + table(mod (i + 7, numel (table)) + 1);
%!endfunction

%!test # the check of one index serves its neighbours, as far as it shows them safe
%! table = (1:100)' .^ 2;
%! for x = {linspace(0, 97.5, 2e4)', single(linspace (0, 97.5, 2e4))}
%!   assert (checked_cost (@(t, x) neighbours (t, x, 3), table, x{1}).kernels, 2);
%!   for reach = [0, 4, 1.5]
%!     assert_like_host (@(t, x) neighbours (t, x, reach), {table, x{1}});
%!   endfor
%! endfor

%!function y = orbit (y)
%!  for round = 1:3
%!    y += slope (y + slope (y) / 4) / 2;
%!  endfor
%!endfunction

%!function d = slope (y)
%!  d = zeros (size (y), "like", y);
%!  d(:, 1) = y(:, 2);
%!  d(:, 2) = -y(:, 1) .* y(:, 3);
%!  d(:, 3) = 2;
%!endfunction

%!function y = with_new_row (y)
%!  y(2, :) = 2 * y(1, :);
%!endfunction

%!test # columns that are filled in turn fuse as those in brackets do
%! seed_random (14);
%! y = rand (20001, 3);
%! assert (checked_cost (@orbit, y).kernels <= 2);
%! assert (checked_cost (@with_new_row, y').kernels, 1);

%!function pull = repelled (x)
%!  gaps = x - x';
%!  gaps = gaps - 64 * round (gaps / 64);
%!  gaps(gaps == 0) = 9;
%!  pull = sum (gaps, 2) + 1;
%!endfunction

%!function u = balanced (x, y)
%!  K = min (abs (x - y'), 2);
%!  u = K * min (K' * x, 3);
%!endfunction

%!test # one of singles that is cheap is made again for a second product
%! seed_random (16);
%! [x, y] = deal (randi (9, 601, 1, "single"), randi (9, 523, 1, "single"));
%! assert (checked_cost (@balanced, x, y).peak < 601 * 523);

%!test # a matrix of all pairs is not stored for taking over its variable
%! seed_random (15);
%! assert (checked_cost (@repelled, randi (999, 601, 1)).peak < 601 ^ 2);

%!test # a quotient by a sum of exponentials needs no look for its sign
%! x = gpuArray (magic (200) / 1e4);
%! shares = exp (x) ./ sum (exp (x), 2);
%! wait (gpuDevice ());
%! assert (cost_of (@() log (shares)).kernels, 1);

%!test # nor does one of arrays that were seen to be positive, until they change
%! [a, b] = deal (gpuArray ([1, 2, 3]), gpuArray ([4, 5, 6]));
%! for round = 1:2
%!   assert_close (gather (log (a ./ b)), log ((1:3) ./ (4:6)), 4 * eps);
%! endfor
%! assert (cost_of (@() log (a ./ b)).kernels, 1);
%! b(2) = abs (gpuArray (0));
%! b(3) = sqrt (gpuArray (-0));
%! for round = 1:3
%!   assert_same (gather (sqrt (a ./ b)), sqrt ((1:3) ./ [4, 0, -0]));
%! endfor
