// CUDA C++ for the host compiler. It stands in for NVIDIA's header in the emulator's build, so
// whatever is not declared here fails that build by name.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if
#define LOCKSTEP_EMULATOR 1
#define CUDART_VERSION 13000
// NOLINTEND(modernize-macro-to-enum)

// First, as it renames functions of the C library.
#include <lockstep/emulator/c_library.hpp>
// The rest, in any order.
#include <lockstep/emulator/atomics.hpp>
#include <lockstep/emulator/dpx.hpp>
#include <lockstep/emulator/float_intrinsics.hpp>
#include <lockstep/emulator/integer_intrinsics.hpp>
#include <lockstep/emulator/language.hpp>
#include <lockstep/emulator/maths.hpp>
#include <lockstep/emulator/packed_intrinsics.hpp>
#include <lockstep/emulator/refused_calls.hpp>
#include <lockstep/emulator/warp_intrinsics.hpp>
