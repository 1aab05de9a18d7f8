## Making sparse matrices on the device, against the host.

%!test # triplets: repeats add up in their order, and zeros are dropped
%! seed_random (1);
%! [i, j] = deal (randi (9, 200, 1), randi (7, 200, 1));
%! for v = {randn(200, 1), randi(3, 200, 1) - 2, randn(200, 1) + 1i, ...
%!          rand(200, 1) > 0.7, 2}
%!   assert_like_host (@sparse, {i, j, v{1}});
%!   assert_like_host (@(i, j, v) sparse (i, j, v, 12, 8, "unique"), {i, j, v{1}});
%! endfor
%! assert_like_host (@(i, v) sparse (i, 3, v, 9, 4, 500), {sort(i), 1:200});
%! assert_like_host (@(v) sparse (2, [3, 3, 3], v), {[1i, 2, -1i]});
%! assert_like_host (@sparse, {[1, 2; 3, 4], 1:4, [1, NaN, 0, Inf]});
%! assert_like_host (@sparse, {[], [], [], 3, 2});
%! assert_like_host (@sparse, {[2, 2], [1, 1], [1, -1]});
%! assert_like_host (@sparse, {3, 0});

%!test # long runs of one element, and many columns
%! i = [1, 2 * ones(1, 1500), 3, 2 * ones(1, 300)];
%! assert_like_host (@sparse, {i, i, 1:numel(i)});
%! assert_like_host (@(i, v) sparse (i, i, v, "unique"), {i, 1:numel(i)});
%! assert_like_host (@(i) find (sparse (i, i, 1) * sparse (i, i, 2)), {5000:-1:1});

%!test # a matrix far too large to be full
%! S = gather (sparse (gpuArray ([2^40, 1, 2^40]), [3, 2, 3], [1, 2, 4]));
%! [i, j, v] = find (S);
%! assert ([i, j, v], [1, 2, 2; 2^40, 3, 5]);

%!test # bad triplets get the host's errors
%! for args = {{[1, 0], [1, 1], 1}, {[1, 2], [1, 1.5], 1}, {1:2, 1:3, 1}, ...
%!             {1:2, 1:2, 1:3}, {1:3, 1:3, 1, 2, 3}, {1, 1, 1, -1, 1}, ...
%!             {1:2, 1:2, 1, "other"}}
%!   assert_like_host (@sparse, args{1});
%! endfor

%!test # from full arrays, and back
%! for x = {[1, 0, NaN; 0, 0, -2], [0, 1i; 2, 0], [true, false], zeros(2), ...
%!          zeros(0, 3), 5}
%!   for f = {@sparse, @(x) full (sparse (x)), @spones, ...
%!            @(x) nonzeros (sparse (x)), @(x) nnz (sparse (x))}
%!     assert_like_host (f{1}, x);
%!   endfor
%! endfor
%! assert_like_host (@(s) spfun (@(v) v .^ 2 - 1, s), {sparse([1, 0; 2, 3])});
%! assert_like_host (@speye, {3, 5});

%!test # find
%! for S = {sparse([0, 2; 3i, 0; 0, 4]), sparse([0, 1, 1] > 0), sparse(2, 2), ...
%!          sparse(1, 3), sparse(0), sparse(7)}
%!   for outputs = [1, 3]
%!     assert_like_host (@find, S, 0, 1, outputs);
%!   endfor
%! endfor
%! S = sparse (magic (4) > 8);
%! assert_like_host (@(s) find (s, 3), {S}, 0, 1, 2);
%! assert_like_host (@(s) find (s, 3, "last"), {S});

%!test # spdiags
%! B = reshape (1:15, 5, 3);
%! for size = [5, 5; 5, 3; 3, 5; 7, 7; 2, 9]'
%!   assert_like_host (@(b) spdiags (b, [-1, 0, 2], size(1), size(2)), {B});
%! endfor
%! assert_like_host (@(b, d) spdiags (b, d, 5, 5), {B * 1i, [1; 1; -9]});

%!test # joining, tiling and reshaping
%! S = sparse ([1, 0, 2; 0, 0, 3]);
%! for f = {@(s) [s, 2i * s], @(s) [s; s > 1; 1:3], @(s) [s > 0, [true; false]], ...
%!          @(s) [s, []; sparse(1, 3)], @(s) cat (1, s, s), @(s) horzcat (s, s'), ...
%!          @(s) kron (s, s'), @(s) kron ([1, 0; 2, 1i], s, s > 0), ...
%!          @(s) kron (eye (2), s), @(s) kron (s, sparse (2, 2)), ...
%!          @(s) repmat (s, 2, 3), @(s) reshape (s, [], 2), ...
%!          @(s) reshape (s, [1, 6]), @(s) reshape (s, 4, 2)}
%!   assert_like_host (f{1}, {S});
%! endfor

%!test # diagonals and triangles
%! S = sparse ([1, 0, 2, 7; 0, 0, 3i, 0; 4, 5, 6, 0]);
%! for k = [-2, 0, 1, 3]
%!   for f = {@diag, @tril, @triu, @(s, k) diag (s(1, :), k)}
%!     assert_like_host (f{1}, {S, k}, 0, 1);
%!   endfor
%! endfor

%!test # spconvert
%! assert_like_host (@spconvert, {[1, 1, 2; 3, 2, 5; 3, 2, 1]});
