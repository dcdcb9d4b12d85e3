cmake_minimum_required(VERSION 3.25)
project(histogram CXX)

find_package(lockstep REQUIRED)
lockstep_add_workloads(parity KERNELS histogram.cu ADAPTERS histogram_adapter.hpp)
