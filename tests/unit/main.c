#include "unit.h"

int draw(uint64_t *seed, int count) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)count);
}

int main(void) {
    return plan_tests() + validation_tests() + picture_tests() + timeline_tests() + capture_tests() +
               placement_tests() + validation_chain_tests() + call_tests() + drain_tests() + frame_log_tests() +
               summary_tests() + series_tests() !=
           0;
}
