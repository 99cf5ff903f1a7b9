/* A custom mutator for libFuzzer. Most faults in our parsers need a number that is well formed but extreme, which byte
 * mutations seldom produce. So half of the mutations substitute one: for a number in the text, or for four bytes. */
#include "core/util/arithmetic.h"
#include "tests/support/random.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char *const texts[] = {
    "0",
    "-1",
    "1",
    "2",
    "3",
    "7",
    "0.5",
    "-4",
    "-5",
    "17",
    "255",
    "16384",
    "1e-3",
    "1e-7",
    "1e-30",
    "1e-160",
    "1e-320",
    "1e3",
    "1e7",
    "-1e7",
    "999999999",
    "1e12",
    "-1e12",
    "1e30",
    "1e308",
    "-1e308",
    "2147483647",
    "-2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "nan",
    "inf",
    "null",
    "[]",
    "\"\"",
};

/* As integers, floats, the high halves of doubles, and pairs of shorts. */
static const uint32_t words[] = { 0,          1,          0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F7FFFFF, 0xFF7FFFFF,
                                  0x7F800000, 0x7FEFFFFF, 0xFFEFFFFF, 0x43E00000, 0x7FFF7FFF, 0x80008000, 0x80018001 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static bool is_in_number(uint8_t byte)
{
    return isdigit(byte) || byte == '.' || byte == '-';
}

static size_t replace_number(uint8_t *data, size_t size, size_t max_size, size_t start, const char *text)
{
    while (start < size && !isdigit(data[start]))
        start++;
    size_t end = start, length = strlen(text);
    while (start > 0 && is_in_number(data[start - 1]))
        start--;
    while (end < size && (is_in_number(data[end]) || data[end] == 'e'))
        end++;

    if (start == end || size - (end - start) + length > max_size)
        return LLVMFuzzerMutate(data, size, max_size);

    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = text[i];
    return size - (end - start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t state = seed + 1ULL;

    /* 0 overwrites four bytes, 1 to 3 replace a number in the text, and the rest are left to libFuzzer. */
    int strategy = random_below(&state, 8);
    if (size < sizeof *words || strategy > 3)
        return LLVMFuzzerMutate(data, size, max_size);

    size_t at = random_below(&state, (int)(size - sizeof *words + 1));
    if (strategy > 0)
        return replace_number(data, size, max_size, at, texts[random_below(&state, VG_COUNT(texts))]);
    memcpy(data + at, &words[random_below(&state, VG_COUNT(words))], sizeof *words);
    return size;
}
