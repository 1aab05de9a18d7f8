## ldl, by what its factors must satisfy.

%!function check_factors (A, where)
%!  [L, D, p] = on_device (@ldl, where, A, "vector");
%!  n = rows (A);
%!  assert ({class(L), class(D), sort(p)}, {class(A), class(A), 1:n});
%!  assert (istril (L) && all (diag (L) == 1) && all (abs (L(:)) < 3));
%!  pairs = diag (D, -1) != 0;
%!  assert (ishermitian (D) && isbanded (D, 1, 1));
%!  assert (! any (pairs(1:end - 1) & pairs(2:end)));
%!  assert_close (L * D * L', A(p, p),
%!                10 * n * eps (class (A)) * max (abs (A(:))));
%!endfunction

%!test # indefinite matrices of one panel and of several
%! seed_random (1);
%! for type = float_types ()
%!   for n = [2, 7, 140]
%!     A = random_array ([n, n], type{1});
%!     A += A';
%!     check_factors (A, 1);
%!     check_factors (A - diag (diag (A)), []);
%!   endfor
%! endfor

%!test # saddle points, singular matrices and extreme units
%! B = cos ((1:3)' * (1:5));
%! for A = {[eye(5), B'; B, zeros(3)], ones(4), zeros(3), [0, 1; 1, 0], ...
%!          1e200 * [0, 1, 2; 1, 0, 3; 2, 3, 0], ...
%!          1e-200 * [0, 1, 2; 1, 0, 3; 2, 3, 0]}
%!   check_factors (A{1}, 1);
%! endfor
%! assert (nthargout (1:3, @ldl, -2), {1, -2, 1});
%! assert (size (ldl (gpuArray ([]))), [0, 0]);

%!test # the forms of the results, and the triangle that is read
%! A = [0, 2i, 1; -2i, 0.1, 4; 1, 4, 9];
%! [L, D, P] = on_device (@ldl, 1, tril (A));
%! assert (P' * A * P, L * D * L', 1e-14);
%! assert (on_device (@ldl, 1, A), P * L);
%! [U, E, Q] = on_device (@ldl, 1, triu (A), "upper");
%! assert ({U, E, Q}, {L', D, P});

%!test # bad input
%! assert_invalid (@ldl, {}, {ones(2, 3), int8(1), {1}}, "square floating");
%! assert_invalid (@ldl, {}, {speye(2)}, "sparse");
%! assert_invalid (@ldl, {}, {[1, 0; NaN, 1], gpuArray(Inf)}, "Inf or NaN");
%! assert_invalid (@ldl, {1}, {"rook", 0.1}, "an option must");
