#pragma once

int capture_json_tests(void);
