#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail // core's is another

#include "core/base.h"

#include <math.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_near(a, b, tolerance) assert_true(fabs((double)(a) - (double)(b)) <= (tolerance))
#define assert_says(error, part) assert_string_equal(strstr((error).text, part) ? (part) : (error).text, part)

// A seeded number from 0 to `count` - 1.
int draw(uint64_t *seed, int count);

int plan_tests(void), validation_tests(void), picture_tests(void), timeline_tests(void), capture_tests(void);
int placement_tests(void), validation_chain_tests(void), call_tests(void), drain_tests(void), frame_log_tests(void);
int summary_tests(void), series_tests(void);
