cmake_minimum_required(VERSION 3.25)
project(nearest CXX)

find_package(lockstep REQUIRED COMPONENTS libraries)
add_executable(nearest nearest.cpp)
target_link_libraries(nearest PRIVATE lockstep::similarity)
