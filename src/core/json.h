// Reads a JSON document with long arrays, through jsmn. A token is 20 bytes, so the tree keeps none for an array's
// scalars: a JsonIterator tokenizes them again.
#pragma once

#include "core/base.h"

#define JSMN_STRICT
#define JSMN_PARENT_LINKS // without them, each closing bracket searches all earlier tokens
#ifndef JSON_IMPLEMENTATION
#define JSMN_HEADER
#endif
#include <jsmn.h>

// jsmn's offsets are ints.
enum { JSON_MAX_SIZE = 2000000000, JSON_MAX_DEPTH = 256, JSON_BATCH_SIZE = 256 };

typedef jsmntok_t JsonToken; // an array's `size` is its element count

typedef struct {
    const char *text;
    JsonToken *tokens; // the first is the root
    int token_count, token_capacity;
} Json;

typedef struct {
    const Json *json;
    const JsonToken *array;
    const JsonToken *container; // the next element that is an array or an object, or NULL
    jsmn_parser parser;
    JsonToken batch[JSON_BATCH_SIZE];
    unsigned batch_index;
} JsonIterator;

// `size` is at most JSON_MAX_SIZE, and `text` must outlive `json`, which needs json_free whether or not this succeeds.
bool json_parse(Json *json, const char *text, size_t size, Error *error);
void json_free(Json *json);

// NULL unless `object` is an object whose member `name` has that type. `object` may be NULL.
const JsonToken *json_find_member(const Json *json, const JsonToken *object, const char *name, jsmntype_t type);

void json_init_iterator(JsonIterator *iterator, const Json *json, const JsonToken *array);

// NULL after the last element. A scalar's token is valid until the next call.
const JsonToken *json_read_element(JsonIterator *iterator);

// Writes the string as UTF-8 with a terminator; over `capacity` - 4 bytes, it is truncated. Returns its length.
size_t json_decode_string(const Json *json, const JsonToken *string, char *buffer, size_t capacity);
