// CUDA C++ for the host compiler. It stands in for NVIDIA's header in the emulator's build, so
// whatever is not declared here fails that build by name.
#pragma once

#include <lockstep/emulator/atomics.hpp>
#include <lockstep/emulator/dpx.hpp>
#include <lockstep/emulator/integer_intrinsics.hpp>
#include <lockstep/emulator/language.hpp>
#include <lockstep/emulator/warp_intrinsics.hpp>
