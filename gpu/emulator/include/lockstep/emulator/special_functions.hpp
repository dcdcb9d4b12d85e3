#pragma once

#pragma GCC visibility push(default)
namespace lockstep::emulator {

long double sin_pi(long double x);
long double cos_pi(long double x);
long double inverse_erf(long double x);
long double inverse_erfc(long double x);
long double scaled_erfc(long double x);

}  // namespace lockstep::emulator
#pragma GCC visibility pop
