## The functions of the statistics package, on gpuArrays.

%!test # the normal distribution, which needs no package
%! for type = {"double", "single"}
%!   x = cast ([-Inf, -3, 0, 1, NaN, Inf], type{1});
%!   tol = 16 * eps (type{1});
%!   p = erfc ((1 - x) ./ [1; 2] / sqrt (2)) / 2;
%!   assert (on_device (@normcdf, 1, x, 1, [1; 2]), p, tol);
%!   assert (on_device (@normcdf, 1, x, 1, [1; 2], "upper"), 1 - p, tol);
%!   assert (on_device (@norminv, 1, p(2, :), 1, 2), x, 8 * tol);
%!   assert (on_device (@normpdf, 1, x), exp (-x .^ 2 / 2) / sqrt (2 * pi), tol);
%! endfor
%! assert (on_device (@normcdf, 1, [0, 1, 2], 1, 0), [0, 1, 1]);
%! assert (on_device (@normcdf, 3, 0, 0, [-1, NaN]), [NaN, NaN]);
%! assert (on_device (@normpdf, 1, 0, 0, 0), NaN);
%! assert (on_device (@norminv, 1, [-1, 2]), [NaN, NaN]);

%!test # draws have their means and variances, and follow the device's seed
%! n = 20000;
%! cases = {@normrnd, {1, 2}, 1, 4; @unifrnd, {1, 7}, 4, 3; @exprnd, {2}, 2, 4;
%!          @gamrnd, {3, 2}, 6, 12; @chi2rnd, {3}, 3, 6; @poissrnd, {4}, 4, 4;
%!          @betarnd, {1, 3}, 1 / 4, 3 / 80; @betarnd, {1e-3, 1e-3}, 0.5, 0.25;
%!          @lognrnd, {0, 0.25}, exp(1 / 32), exp(1 / 8) - exp(1 / 16)};
%! for c = cases'
%!   [draw, parameters, average, variance] = c{:};
%!   gpurng (1);
%!   r = on_device (draw, 1, parameters{:}, n, 1);
%!   assert (size (r), [n, 1]);
%!   assert (mean (r), average, 5 * sqrt (variance / n));
%!   assert (var (r), variance, -0.1);
%!   gpurng (1);
%!   assert (on_device (draw, 1, parameters{:}, [n, 1]), r);
%!   parameters{end} = single ([parameters{end}, -1, NaN]);
%!   r = on_device (draw, 1, parameters{:});
%!   assert (isa (r, "single") && isequal (isnan (r), [false, true, true]));
%! endfor

%!test # distances
%! seed_random (1);
%! [X, Y] = deal (randn (6, 3), randn (4, 3));
%! cosine = @(a, b) 1 - a * b' / norm (a) / norm (b);
%! cases = {{}, @(a, b) norm (a - b); {"cityblock"}, @(a, b) norm (a - b, 1);
%!          {"squaredeuclidean"}, @(a, b) sumsq (a - b);
%!          {"chebychev"}, @(a, b) norm (a - b, Inf); {"cosine"}, cosine;
%!          {"minkowski", 3}, @(a, b) norm (a - b, 3); {"hamming"}, @(a, b) 1;
%!          {"correlation"}, @(a, b) cosine (center (a), center (b))};
%! [i, j] = ndgrid (1:6, 1:4);
%! for c = cases'
%!   D = arrayfun (@(i, j) c{2} (X(i, :), Y(j, :)), i, j);
%!   assert (on_device (@pdist2, 1, X, Y, c{1}{:}), D, 1e-13);
%!   assert (on_device (@pdist2, 2, single (X), Y, c{1}{:}), single (D), 1e-5);
%! endfor
%! [D, order] = sort (on_device (@pdist2, 1, X, Y));
%! [d, k] = on_device (@pdist2, 1, X, Y, "euclidean", "Smallest", 2);
%! assert ({d, k}, {D(1:2, :), order(1:2, :)}, 1e-13);
%! assert (on_device (@pdist2, 1, X, Y, "euclidean", "Largest", 1), D(6, :), 1e-13);
%! [k, d] = on_device (@knnsearch, 1, X, Y, "K", 3);
%! assert ({d, k}, {D(1:3, :)', order(1:3, :)'}, 1e-13);
%! assert (on_device (@pdist, 1, [0; 1; 3]), [1, 3, 2]);

%!test # the differences of all pairs are not stored
%! X = rand (100, 50, "gpuArray");
%! gather (X);
%! for metric = {{"euclidean"}, {"cityblock"}, {"chebychev"}, {"minkowski", 2.5}}
%!   assert (cost_of (@() pdist2 (X, X, metric{1}{:})).peak < 100 ^ 2 * 50 * 8 / 2);
%! endfor

%!test # a user's own file of such a name is kept
%! folder = tempname ();
%! mkdir (folder);
%! unwind_protect
%!   file = fopen (fullfile (folder, "pdist2.m"), "w");
%!   fputs (file, "function d = pdist2 (x, y)\n  d = x - y;\nend\n");
%!   fclose (file);
%!   addpath (folder);
%!   assert (gather (pdist2 (gpuArray (1), 3)), -2);
%! unwind_protect_cleanup
%!   rmpath (folder);
%!   confirm_recursive_rmdir (false, "local");
%!   rmdir (folder, "s");
%! end_unwind_protect

%!testif ; ! isempty (pkg ("list", "statistics"))
%! warning ("off", "Octave:shadowed-function", "local");
%! pkg load statistics
%! unwind_protect
%!   p = [0.1, 0.4; 0.7, 0.95];
%!   for f = {@(p) betacdf (p, 2, 3), @(p) betapdf (p, 2, 3), ...
%!            @(p) binocdf (ceil (4 * p), 5, 0.3), @(p) binopdf (1, 5, p), ...
%!            @(p) chi2cdf (p, 3), @(p) chi2pdf (p, 3), @evcdf, @evinv, @evpdf, ...
%!            @(p) expcdf (p, 2), @(p) expinv (p, 2), @(p) exppdf (p, 2), ...
%!            @(p) fcdf (p, 2, 3), @(p) fpdf (p, 2, 3), @(p) gamcdf (p, 2, 1), ...
%!            @(p) gampdf (p, 2, 1), @(p) geocdf (2, p), @(p) geoinv (p, 0.2), ...
%!            @(p) geopdf (2, p), @logncdf, @logninv, @lognpdf, ...
%!            @(p) poisscdf (2, p), @(p) poisspdf (2, p), @(p) raylcdf (p, 1), ...
%!            @(p) raylinv (p, 1), @(p) raylpdf (p, 1), @(p) tcdf (p, 3), ...
%!            @(p) tpdf (p, 3), @(p) unifcdf (p, 0, 2), @(p) unifinv (p, 0, 2), ...
%!            @(p) unifpdf (p, 0, 2), @wblcdf, @wblinv, @wblpdf, @normcdf, ...
%!            @norminv, @normpdf, @geomean, @harmmean, @nanmax, @nanmin, @nansum, ...
%!            @(p) trimmean (p(:), 50), @(p) tiedrank (p(:)), @logit, @probit, ...
%!            @(p) mvnpdf (p, [0, 1], p' * p), @(p) squareform (p(1:3)), ...
%!            @ismissing, @rmmissing, @pdist, @(p) abs (pca ([p; p .^ 2])), ...
%!            @(p) mahal (p, [p; p .^ 2]), @(p) regress (p(:), [p; p .^ 2])}
%!     assert_near_host (f{1}, {p}, 1000);
%!   endfor
%!   groups = on_device (@kmeans, 1, [p; p + 1000], 2);
%!   assert (groups, groups(1) + [0; 0; 1; 1] * (3 - 2 * groups(1)));
%!   gpurng (1);
%!   r = on_device (@mvnrnd, 1, [1, 2], [2, 1; 1, 1], 20000);
%!   assert ([mean(r); cov(r)], [1, 2; 2, 1; 1, 1], 0.1);
%!   assert_like_host (@normpdf, {p, 1i});
%!   assert_like_host (@normrnd, {p, 1, 3, 3});
%!   assert_like_host (@pdist2, {p, ones(2, 3)});
%! unwind_protect_cleanup
%!   pkg unload statistics
%! end_unwind_protect

%!test # nanmean and its kin
%! x = [1, NaN, 4; 3, 5, 9; 8, 6, NaN];
%! assert (on_device (@nanmean, 1, x), [4, 5.5, 6.5]);
%! assert (on_device (@nanmedian, 1, single (x), 2), single ([2.5; 5; 7]));
%! assert (on_device (@nanvar, 1, x), [13, 0.5, 12.5], 1e-14);
%! assert (on_device (@nanstd, 1, x(:, 2:3), 1, 1), [0.5, 2.5], 1e-14);
%! assert_invalid (@nanmean, {}, {gpuArray(speye (2))}, "X must");
