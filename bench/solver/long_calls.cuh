// A solver's calls on a large grid, against plain CUDA.
#pragma once

void compare_long_calls();
