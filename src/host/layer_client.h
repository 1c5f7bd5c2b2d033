// swaplab's side of the layer: loads it into a program, sends it commands, and takes in what it reports.
#pragma once

#include "dxgi/layer_channel.h"
#include "host/viewport.h"
#include "win/process.h"

typedef struct {
    Viewport *viewport; // never opened; it takes the program's frames and events
    LayerConnection connection;
    HANDLE process;
    LayerStatus last_status; // of a program that has ended
    char adapter_name[LAYER_TEXT_CAPACITY];
} LayerClient;

// `process` must be suspended.
bool layer_client_load(LayerClient *client, const Process *process, const LayerOptions *options, Error *error);
void layer_client_close(LayerClient *client);

// Waits for the reply, which replaces `command`. False if the program has ended or does not answer.
bool layer_client_send(LayerClient *client, LayerCommand *command);

const LayerStatus *layer_client_get_status(const LayerClient *client);

// Passes frames, calls and events to the viewport, up to the next record with a message, which it returns.
bool layer_client_read_message(LayerClient *client, LayerRecord *message);
