add_executable(review_benchmark EXCLUDE_FROM_ALL large_study.cpp main.cpp measuring.cpp)
target_link_libraries(review_benchmark PRIVATE repose_app Qt6::Test)
repose_use_qt(review_benchmark)
