## -*- texinfo -*-
## The gpu package computes on NVIDIA graphics cards.  Without a card, the same
## code runs on the CPU.
##
## Copy an array to the card with @code{gpuArray}, compute with it as usual, and
## copy the result back with @code{gather}:
##
## @example
## @group
## x = gpuArray (rand (1000));
## y = sum (exp (x) .* x, 2);
## y = gather (y);
## @end group
## @end example
##
## Operators, indexing and the functions that @code{methods ("gpuArray")} lists
## run on the card.  Octave's other functions take gpuArrays too, but compute on
## the CPU.  @code{gpu_profile} shows where that happens.
##
## The package adds these functions.  Each has its own help.
##
## @table @asis
## @item Arrays
## @code{gpuArray}, @code{gather}, @code{isgpuarray}, @code{existsOnGPU},
## @code{underlyingType}, @code{isUnderlyingType}, @code{classUnderlying},
## @code{isaUnderlying}
##
## @item Means and scaled sums
## @code{gpu_mean}, @code{gpu_axpby}
##
## @item Many matrices at once
## @code{gpu_qr}, @code{pagemldivide}, @code{pagemrdivide},
## @code{pagelsqminnorm}, @code{pageinv}, @code{pagepinv}, @code{pagesvd},
## @code{pageeig}, @code{pagenorm}, @code{pagemtimes}, @code{pagetranspose},
## @code{pagectranspose}, @code{pagefun}
##
## @item Iterative solvers
## @code{gpu_lsqr}, @code{lsqr}, @code{minres}, @code{symmlq}, @code{bicgstabl},
## @code{gpu_amg}, @code{gpu_poisson}, @code{gpu_jacobi}
##
## @item Images and volumes
## @code{imwarp}, @code{imresize3}, @code{imgaussfilt3}, @code{medfilt3}
##
## @item MATLAB's functions that Octave lacks
## @code{discretize}, @code{histcounts}, @code{histcounts2}, @code{maxk},
## @code{mink}, @code{topkrows}, @code{issortedrows}, @code{clip},
## @code{anynan}, @code{allfinite}, @code{islocalmax}, @code{islocalmin},
## @code{smoothdata}, @code{griddedInterpolant}, @code{lsqminnorm}, @code{ldl}
##
## @item Several cards and machines
## @code{spmdIndex}, @code{spmdSize}, @code{spmdBarrier}, @code{spmdBroadcast},
## @code{spmdSendReceive}, @code{spmdPlus}, @code{spmdCat}
##
## @item Your own kernels
## @code{parallel.gpu.CUDAKernel}, @code{setConstantMemory}, @code{mexcuda}
##
## @item Random numbers
## @code{gpurng}, @code{parallel.gpu.RandStream}
##
## @item Timing
## @code{gputimeit}, @code{gpu_profile}, @code{gpu_fusion}, @code{gpu_compile}
##
## @item Devices
## @code{gpuDevice}, @code{gpuDeviceCount}, @code{gpuDeviceTable},
## @code{canUseGPU}, @code{validateGPU}
## @end table
##
## The main functions have demonstrations, such as @code{demo gpu_lsqr}.  The
## manual is in the folder @file{doc} of the package.
