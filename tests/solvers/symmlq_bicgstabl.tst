## symmlq and bicgstabl, against direct solves.

%!function [A, b] = system_for (solver, type)
%!  seed_random (2);
%!  n = 24;
%!  A = random_array ([n, n], type) / sqrt (n) / 4;
%!  if (strcmp (func2str (solver), "symmlq"))
%!    A += A' + diag (3 * (-1) .^ (1:n));
%!  else
%!    A += 2 * eye (n);
%!  endif
%!  b = random_array ([n, 1], type);
%!endfunction

%!test # every type, on the host and the device
%! for solver = {@symmlq, @bicgstabl}
%!   for type = float_types ()
%!     [A, b] = system_for (solver{1}, type{1});
%!     tol = 1000 * eps (class (A));
%!     for place = {@(x) x, @gpuArray}
%!       [x, flag, relres] = solver{1} (place{1} (A), b, tol, 200);
%!       assert (isgpuarray (x), isgpuarray (place{1} (1)));
%!       assert_close (gather (x), A \ b, 10 * tol * norm (b));
%!       assert ([flag, relres <= tol], [0, 1]);
%!     endfor
%!   endfor
%! endfor

%!test # symmlq's iterates have the least error, and an orthogonal residual
%! [A, b] = system_for (@symmlq, "complex double");
%! [~, flag, ~, ~, resvec, resveccg] = symmlq (gpuArray (A), b, 0, 5);
%! assert ([flag, numel(resvec)], [1, 6]);
%! K = b;
%! for k = 1:4
%!   assert (resveccg(k + 1), norm (b - A * K * ((K' * A * K) \ (K' * b))),
%!           -1e-9);
%!   assert (resvec(k + 2), norm (b - A * A * K * ((A * K) \ (A \ b))), -1e-9);
%!   K(:, k + 1) = A * K(:, k);
%! endfor

%!test # bicgstabl counts quarters, and copes with nearly imaginary eigenvalues
%! n = 60;
%! A = gpuArray (spdiags ([-1, 0.05, 1] .* ones (n, 1), -1:1, n, n));
%! b = cos (1:n)';
%! [x, flag, relres, iter, resvec] = bicgstabl (A, b, 1e-9, 100);
%! assert ([flag, numel(resvec), resvec(end)],
%!         [0, 4 * iter + 1, relres * norm(b)], 1e-20);
%! assert (gather (x), gather (A) \ b, 1e-6);
%! [x, flag, relres, iter, resvec] = bicgstabl (A, b, 0, 3);
%! assert ([flag, numel(resvec)], [1, 13]);
%! assert (relres * norm (b), min (resvec), -1e-10);

%!test # functions, preconditioners, a start, and any units
%! for solver = {@symmlq, @bicgstabl}
%!   [A, b] = system_for (solver{1}, "double");
%!   d = logspace (0, 2, rows (A))';
%!   A = d .* A .* d';
%!   for unit = [1e-200, 1]
%!     [x, flag] = solver{1} (@(v, k) k * A * v, gpuArray (unit * b), 1e-10, 40,
%!                            diag (d), @(v, ~) v ./ d, unit * b / 1e4, 2);
%!     assert ([flag, norm(b - 2 * A * gather (x) / unit) < 2e-10 * norm(b)],
%!             [0, 1]);
%!   endfor
%!   assert (nthargout (2, solver{1}, sparse (A), single (b), 1e-3, 40,
%!                      sparse (diag (d .^ 2))), 0);
%! endfor

%!test # other endings
%! b = gpuArray ([1; 2]);
%! for solver = {@symmlq, @bicgstabl}
%!   assert (nthargout (2:4, solver{1}, eye (2), 0 * b), {0, 0, 0});
%!   assert (nthargout (2:3, solver{1}, eye (2), b, [], 0), {1, 1});
%!   assert (nthargout (2, solver{1}, [1, 0; 0, NaN], b), 4);
%!   assert (nthargout (2, solver{1}, eye (2), [1; 2], [], [], ones (2)), 2);
%!   assert (regexp (evalc ("solver{1} (eye (2), b);"), '^\w+ converged'), 1);
%! endfor
%! assert (nthargout (2, @symmlq, zeros (2), b), 3);
%! assert (nthargout (2, @bicgstabl, zeros (2), b), 4);
%! assert (nthargout (2, @symmlq, eye (2), b, [], [], -eye (2)), 5);

%!test # bad input
%! for solver = {@symmlq, @bicgstabl}
%!   system = {eye(2), [1; 2]};
%!   assert_invalid (solver{1}, system(1), {[1, 2], {1}, int8([1; 2])},
%!                   "B must");
%!   assert_invalid (solver{1}, {1}, {[1; 2]}, "A must be");
%!   assert_invalid (solver{1}, {@(x) x'}, {[1; 2]}, "A must return");
%!   assert_invalid (solver{1}, system, {-1, NaN, "a"}, "TOL");
%!   assert_invalid (solver{1}, [system, {[]}], {-1, [1, 2]}, "MAXIT");
%!   assert_invalid (solver{1}, [system, {[], []}], {eye(3), {1}}, "M1 must");
%!   assert_invalid (solver{1}, [system, cell(1, 4)], {1}, "X0");
%!   assert_invalid (solver{1}, [system, {"Progress"}], {true}, "Progress");
%! endfor
