/* Comes before each file of the test driver on Windows, which lacks these spellings. */
#pragma once

#include <stdio.h>

#define O_CLOEXEC 0
#define fopen(path, mode) fopen(path, (char[]){(mode)[0], 'b', '\0'})
