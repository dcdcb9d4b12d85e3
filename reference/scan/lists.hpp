// Lists that the token rules look things up in. Each item has a space after it.
#pragma once

#include <string_view>

namespace lockstep::scan::lists {

inline constexpr std::string_view attached_units =
    "g t m L l s h d w y B V A W J N in bar cal gal us ";

// Attached, or after a separator.
inline constexpr std::string_view free_units =
    "pg ng \u00B5g \u03BCg ug mg kg kt Mt lb lbs oz nm \u00B5m \u03BCm um mm cm dm km ft yd mi "
    "nmi mm\u00B2 mm2 cm\u00B2 cm2 m\u00B2 m2 km\u00B2 km2 in\u00B2 in2 ft\u00B2 ft2 yd\u00B2 "
    "yd2 mi\u00B2 mi2 ha acre acres mm\u00B3 mm3 cm\u00B3 cm3 m\u00B3 m3 in\u00B3 in3 ft\u00B3 "
    "ft3 cc mL ml cL cl dL dl qt \u00B0C \u00B0F \u2103 \u2109 \u00B0 deg ps ns \u00B5s \u03BCs "
    "ms sec secs min mins hr hrs mHz Hz kHz MHz GHz THz rpm kB KB kb Kb MB mb Mb GB gb Gb TB tb "
    "Tb PB pb EB KiB MiB GiB TiB PiB EiB bps kbps Kbps Mbps Gbps Tbps bit/s kbit/s Mbit/s "
    "Gbit/s B/s kB/s KB/s MB/s GB/s TB/s KiB/s MiB/s GiB/s % \u2030 ppm ppb \u00B5V \u03BCV uV "
    "mV kV MV pA nA \u00B5A \u03BCA uA mA kA \u00B5W \u03BCW uW mW kW MW GW TW hp m\u03A9 "
    "m\u2126 \u03A9 \u2126 k\u03A9 k\u2126 M\u03A9 M\u2126 G\u03A9 G\u2126 mohm ohm ohms kohm "
    "Mohm mJ kJ MJ GJ TJ kcal Wh kWh MWh GWh TWh eV keV MeV GeV TeV BTU Btu mAh Ah kAh pF nF "
    "\u00B5F \u03BCF uF mF nH \u00B5H \u03BCH uH mH Pa hPa kPa MPa GPa mbar psi atm mmHg mN kN "
    "MN lbf kgf Nm kNm N\u00B7m kN\u00B7m lm lx dB dBm dpi ppi mm/s cm/s m/s km/s km/h ft/s kmh "
    "kph mph kn req/s ops/s rps qps tps fps iops pps nmol \u00B5mol \u03BCmol umol mmol mol "
    "kmol ";

inline constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec ";

inline constexpr std::string_view two_digit_country_codes =
    "20 27 30 31 32 33 34 36 39 40 41 43 44 45 46 47 48 49 51 52 53 54 55 56 57 58 "
    "60 61 62 63 64 65 66 81 82 84 86 90 91 92 93 94 95 98 ";

}  // namespace lockstep::scan::lists
