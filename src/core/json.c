#define JSON_IMPLEMENTATION
#include "core/json.h"

#include <stdlib.h>
#include <string.h>

static bool report_invalid(const Json *json, size_t offset, const char *cause, Error *error) {
    long line = 1, column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += json->text[i] == '\n';
        column = json->text[i] == '\n' ? 1 : column + 1;
    }
    return fail(error, "invalid JSON: %s at line %ld, column %ld", cause, line, column);
}

static bool is_container(const JsonToken *token) {
    return token->type == JSMN_ARRAY || token->type == JSMN_OBJECT;
}

static bool has_parent_type(const Json *json, const JsonToken *token, jsmntype_t type) {
    return token->parent >= 0 && json->tokens[token->parent].type == type;
}

static bool skip_digits(const char **text) {
    const char *first = *text;
    while (**text >= '0' && **text <= '9')
        ++*text;
    return *text > first;
}

// jsmn checks only a primitive's first character. A delimiter follows `end`.
static bool is_valid_primitive(const char *text, const char *end) {
    if (*text >= 'a') {
        const char *literal = *text == 't' ? "true" : *text == 'f' ? "false" : "null";
        size_t length = strlen(literal);
        return (size_t)(end - text) == length && memcmp(text, literal, length) == 0;
    }
    text += *text == '-';
    if (!skip_digits(&text)) return false;
    if (*text == '.') {
        text++;
        if (!skip_digits(&text)) return false;
    }
    if (*text == 'e' || *text == 'E') {
        text += text[1] == '+' || text[1] == '-' ? 2 : 1;
        if (!skip_digits(&text)) return false;
    }
    return text == end;
}

// jsmn accepts a colon after any token, and any number of roots.
static bool is_valid_position(const Json *json, const JsonToken *token) {
    if (token->parent < 0) return token == json->tokens;
    const JsonToken *parent = &json->tokens[token->parent];
    if (is_container(parent)) return parent->end < 0 || parent->end > token->start;
    return has_parent_type(json, parent, JSMN_OBJECT) && token == parent + 1;
}

static int get_depth(const Json *json, const JsonToken *token) {
    int depth = 1;
    for (int index = token->parent; index >= 0; index = json->tokens[index].parent)
        depth += is_container(&json->tokens[index]);
    return depth;
}

// Validates the tokens from `token_count` up to `end_index`, and counts them in.
static bool validate_batch(Json *json, int end_index, Error *error) {
    for (; json->token_count < end_index; json->token_count++) {
        const JsonToken *token = &json->tokens[json->token_count];
        if (token->start < 0) break; // allocated, then refused by jsmn
        if (!is_valid_position(json, token) ||
            (token->type == JSMN_PRIMITIVE && !is_valid_primitive(json->text + token->start, json->text + token->end)))
            return report_invalid(json, (size_t)token->start, "no valid JSON value", error);
        if (is_container(token) && get_depth(json, token) > JSON_MAX_DEPTH)
            return fail(error, "invalid JSON: it is nested too deeply (over %d levels)", JSON_MAX_DEPTH);
    }
    return true;
}

// Only trailing tokens are discarded, so that no parent index changes.
static void discard_array_scalars(Json *json, int open_index) {
    if (open_index < 0 || json->tokens[open_index].type != JSMN_ARRAY) return;
    for (const JsonToken *last = &json->tokens[json->token_count - 1];
         last->parent == open_index && !is_container(last); last--)
        json->token_count--;
}

static bool reserve_batch(Json *json, Error *error) {
    if (json->token_count <= json->token_capacity - JSON_BATCH_SIZE) return true;
    int capacity = MIN(json->token_capacity, JSON_MAX_SIZE / 2) * 2 + JSON_BATCH_SIZE;
    JsonToken *tokens = realloc(json->tokens, sizeof *tokens * (size_t)capacity);
    if (!tokens) return fail(error, "no memory for %d JSON tokens", capacity);
    json->tokens = tokens;
    json->token_capacity = capacity;
    return true;
}

static bool report_truncation(const Json *json, const jsmn_parser *parser, size_t size, Error *error) {
    if (parser->pos < size && json->text[parser->pos] == '"')
        return report_invalid(json, parser->pos, "unterminated string", error);
    for (int i = json->token_count - 1; i >= 0; i--) {
        const JsonToken *token = &json->tokens[i];
        if (token->end >= 0) continue;
        const char *cause = token->type == JSMN_ARRAY ? "unterminated array" : "unterminated object";
        return report_invalid(json, (size_t)token->start, cause, error);
    }
    return report_invalid(json, parser->pos, "no valid JSON value", error);
}

bool json_parse(Json *json, const char *text, size_t size, Error *error) {
    size_t bom_size = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *json = (Json){.text = text + bom_size};
    size -= bom_size;
    jsmn_parser parser;
    jsmn_init(&parser);
    int result;
    do {
        discard_array_scalars(json, parser.toksuper);
        if (!reserve_batch(json, error)) return false;
        parser.toknext = (unsigned)json->token_count;
        result = jsmn_parse(&parser, json->text, size, json->tokens, parser.toknext + JSON_BATCH_SIZE);
        if (!validate_batch(json, (int)parser.toknext, error)) return false;
    } while (result == JSMN_ERROR_NOMEM);
    if (result == JSMN_ERROR_PART) return report_truncation(json, &parser, size, error);
    if (result < 0 || parser.pos < size || json->token_count == 0)
        return report_invalid(json, parser.pos, "no valid JSON value", error);
    for (const JsonToken *token = json->tokens; token < json->tokens + json->token_count; token++) {
        if (has_parent_type(json, token, JSMN_OBJECT) && token->size != 1)
            return report_invalid(json, (size_t)token->start - 1, "a key without a value", error);
    }
    return true;
}

void json_free(Json *json) {
    free(json->tokens);
    *json = (Json){0};
}

// The first token after `previous` whose parent is `parent`, or NULL.
static const JsonToken *find_child(const Json *json, const JsonToken *parent, const JsonToken *previous) {
    const JsonToken *end = json->tokens + json->token_count;
    for (const JsonToken *token = previous + 1; token < end && token->start < parent->end; token++) {
        if (token->parent == parent - json->tokens) return token;
    }
    return NULL;
}

const JsonToken *json_find_member(const Json *json, const JsonToken *object, const char *name, jsmntype_t type) {
    if (!object || object->type != JSMN_OBJECT) return NULL;
    const JsonToken *value = NULL;
    for (const JsonToken *key = object; (key = find_child(json, object, key)) != NULL;) {
        char key_text[64];
        json_decode_string(json, key, key_text, sizeof key_text);
        if (strcmp(key_text, name) == 0) value = key + 1;
    }
    return value && value->type == type ? value : NULL;
}

// Moves to the scalars after `previous`, which is the array or one of its containers.
static void seek_scalars(JsonIterator *iterator, const JsonToken *previous) {
    jsmn_init(&iterator->parser);
    iterator->parser.pos = (unsigned)(previous == iterator->array ? previous->start + 1 : previous->end);
    iterator->batch_index = 0;
    iterator->container = previous;
    do {
        iterator->container = find_child(iterator->json, iterator->array, iterator->container);
    } while (iterator->container && !is_container(iterator->container));
}

void json_init_iterator(JsonIterator *iterator, const Json *json, const JsonToken *array) {
    iterator->json = json;
    iterator->array = array;
    seek_scalars(iterator, array);
}

const JsonToken *json_read_element(JsonIterator *iterator) {
    jsmn_parser *parser = &iterator->parser;
    const JsonToken *container = iterator->container;
    if (iterator->batch_index == parser->toknext) {
        iterator->batch_index = parser->toknext = 0;
        // The text is valid, so this stops at a full batch, at `container`, or at the array's closing bracket.
        jsmn_parse(parser, iterator->json->text, (size_t)(container ? container->start : iterator->array->end),
                   iterator->batch, JSON_BATCH_SIZE);
    }
    if (iterator->batch_index < parser->toknext) return &iterator->batch[iterator->batch_index++];
    if (container) seek_scalars(iterator, container);
    return container;
}

static uint32_t parse_code_unit(const char *digits) {
    char text[5] = {0};
    memcpy(text, digits, 4);
    return (uint32_t)strtoul(text, NULL, 16);
}

// Decodes the escape sequence at `*text`, which jsmn has validated, and advances past it.
static uint32_t decode_escape(const char **text) {
    static const char letters[] = "bfnrt\"\\/", characters[] = "\b\f\n\r\t\"\\/";
    const char *escape = *text;
    *text += escape[1] == 'u' ? 6 : 2;
    if (escape[1] != 'u') return (uint32_t)characters[strchr(letters, escape[1]) - letters];
    uint32_t high = parse_code_unit(escape + 2);
    if ((high & 0xFC00) != 0xD800 || escape[6] != '\\' || escape[7] != 'u') return high;
    uint32_t low = parse_code_unit(escape + 8);
    if ((low & 0xFC00) != 0xDC00) return high;
    *text += 6;
    return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

static size_t encode_utf8(char *buffer, uint32_t code_point) {
    static const uint8_t prefixes[] = {0, 0xC0, 0xE0, 0xF0};
    size_t last = (size_t)(code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = last; i > 0; i--, code_point >>= 6)
        buffer[i] = (char)(0x80 | (code_point & 0x3F));
    buffer[0] = (char)(prefixes[last] | code_point);
    return last + 1;
}

size_t json_decode_string(const Json *json, const JsonToken *string, char *buffer, size_t capacity) {
    size_t length = 0;
    for (const char *text = json->text + string->start; text < json->text + string->end && length + 4 < capacity;) {
        if (*text == '\\') {
            length += encode_utf8(buffer + length, decode_escape(&text));
        } else {
            buffer[length++] = *text++;
        }
    }
    buffer[length] = '\0';
    return length;
}
