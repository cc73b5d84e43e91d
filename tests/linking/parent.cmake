cmake_minimum_required(VERSION 3.16)
project(app CXX)

add_subdirectory(libsoftmax)
add_library(plugin SHARED main.cpp)
target_link_libraries(plugin PRIVATE softmax::softmax)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE softmax::softmax)
