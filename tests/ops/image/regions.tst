## Connected regions, and distances to them.

%!function d = by_every_pair (bw, power)
%!  [places{1:3}] = ind2sub (size (bw), (1:numel (bw))');
%!  places = [places{:}];
%!  gaps = abs (permute (places, [1, 3, 2]) - permute (places, [3, 1, 2]));
%!  d = vecnorm (gaps(:, bw(:), :), power, 3);
%!  d = single (reshape (min ([d, Inf(numel (bw), 1)], [], 2), size (bw)));
%!endfunction

%!test # bwdist, in each metric
%! seed_random (1);
%! far = false (3, 70);
%! far(2) = true;
%! for bw = {rand(9, 12) < 0.05, rand(5, 4, 6) < 0.03, far, far', ...
%!           false(2), true}
%!   for metric = {{}, 2; {"cityblock"}, 1; {"chessboard"}, Inf}'
%!     assert_same (on_device (@bwdist, 1, bw{1}, metric{1}{:}),
%!                  by_every_pair (bw{1}, metric{2}));
%!   endfor
%! endfor

%!test # bwlabel numbers regions by their first pixels, however they wind
%! bw = gpuArray ([1, 0, 1, 1; 0, 1, 0, 0; 0, 0, 0, 2]);
%! [labels, count] = bwlabel (bw);
%! assert ({gather(labels), count}, {[1, 0, 1, 1; 0, 1, 0, 0; 0, 0, 0, 2], 2});
%! assert (gather (bwlabel (bw, 4)), [1, 0, 3, 3; 0, 2, 0, 0; 0, 0, 0, 4]);
%! snake = repmat ([true; false], 40, 80);
%! snake(2:4:end, end) = snake(4:4:end, 1) = true;
%! assert (gather (bwlabel (gpuArray (snake), 4)), double (snake));
%! assert (cost_of (@() bwlabel (gpuArray (snake), 4)).downloads < 80);
%! assert (nthargout (2, @bwlabel, gpuArray (false (3))), 0);

%!testif ; load_package ("image") # the image package gives the same
%! seed_random (2);
%! for shape = {[30, 40], 4; [30, 40], 8; [1, 30], 8; [7, 8, 9], 6
%!              [7, 8, 9], 18; [7, 8, 9], 26; [7, 8, 3], 8}'
%!   [sizes, connectivity] = shape{:};
%!   for image = {randi(4, sizes), uint8(randi (9, sizes)), rand(sizes) < 0.5}
%!     assert_like_host (@imregionalmax, {image{1}, connectivity});
%!     assert_like_host (@imregionalmin, image);
%!   endfor
%!   bw = rand (sizes) < 0.7;
%!   assert_like_host (@imfill, {bw, "holes"});
%!   ## Given a number, the package overlooks the first and last planes.
%!   assert_same (on_device (@imfill, 1, bw, connectivity, "holes"),
%!                imfill (bw, conndef (connectivity), "holes"));
%!   if (ismatrix (bw))
%!     [labels, count] = bwlabel (gpuArray (! bw), connectivity);
%!     [expected, their_count] = bwlabel (! bw, connectivity);
%!     matches = unique ([gather(labels(! bw))(:), expected(! bw)(:)],
%!                       "rows");
%!     assert ([count, rows(matches)], [their_count, their_count]);
%!   endif
%! endfor
%! assert_like_host (@imregionalmax, {ones(3)});
%! assert_like_host (@bwlabel, {bw(:, :, 1), 5});
%! assert_like_host (@bwdist, {bw(:, :, 1), "straight"});
%! assert_left_to_host (@(x) imfill (x, "holes"), {magic(5)});
