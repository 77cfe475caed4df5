#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"

G_BEGIN_DECLS

/* The splitter gives the slots that no waiting file can use to running files, so that each
 * fetches further pieces of itself. It takes those slots back as soon as a file of any list
 * could start. weir-pieces.h explains how a file is divided. */
typedef struct _WeirSplitter WeirSplitter;
/* A piece slot is the slot in which one piece is fetched. */
typedef struct _WeirPieceSlot WeirPieceSlot;

/* The splitter borrows all four arguments. Free the splitter with g_free(). */
WeirSplitter *
weir_splitter_new (WeirListTools *tools, WeirShare *share, WeirFeeder *feeder, WeirJobs *jobs);

/* Call this about every 100 ms. */
void weir_splitter_review (WeirSplitter *self);
void weir_splitter_take_all_back (WeirSplitter *self);

/* Returns a piece slot for a free slot at @queue, or NULL. The caller must start the piece slot
 * at once. */
WeirPieceSlot *weir_splitter_take (WeirSplitter *self, WeirHostQueue *queue);
/* Takes over @task. */
void weir_piece_slot_start (WeirPieceSlot *slot, GTask *task);
/* Frees @slot once the throttle has ended its item. */
void weir_piece_slot_finish (WeirPieceSlot *slot);

G_END_DECLS
