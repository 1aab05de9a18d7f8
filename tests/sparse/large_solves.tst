## \ and / with sparse matrices that are too large to be made full.

## The values of a random policy in a discounted Markov chain.
%!function A = discounted_chain (n, discount)
%!  seed_random (1);
%!  A = speye (n) - discount * sparse (repmat ((1:n)', 1, 4), randi (n, n, 4),
%!                                     1 / 4, n, n);
%!endfunction

%!test # a diagonal that dominates its rows or its columns
%! A = discounted_chain (1500, 0.96);
%! b = random_array ([1500, 2], "double");
%! assert_near_host (@mldivide, {A, b}, 100);
%! assert_near_host (@mldivide, {A' * (1 + 2i), b(:, 1)}, 100, 2);
%! assert_near_host (@mrdivide, {b' * 1i, A}, 100, 2);
%! assert_near_host (@mldivide, {A, sparse(1500, 1)}, 0);
%! assert_close (gather (single (gpuArray (A)) \ b(:, 1)), single (A \ b(:, 1)),
%!               1e-4);

%!test # small elements keep their digits beside large ones
%! A = blkdiag (discounted_chain (800, 0.9), discounted_chain (800, 0.5));
%! b = kron ([1e10; 1], 1 + rand (800, 1));
%! assert (gather (gpuArray (A) \ b), A \ b, -100 * eps);

%!test # a positive definite matrix
%! A = gallery ("poisson", 40);
%! assert_near_host (@mldivide, {A, cos(1:1600)'}, 1000);

%!test # the host has the rest, and gives its warnings
%! A = gallery ("poisson", 40);
%! singular = A - diag (sum (A));
%! for given = {singular, singular * cos(1:1600)'
%!              A - 2 * speye(1600), ones(1600, 1)
%!              A, ones(1600, 17); A, [Inf; ones(1599, 1)]}'
%!   assert_left_to_host (@mldivide, given');
%! endfor
