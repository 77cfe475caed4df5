#pragma once

#include "weir-import.h"
#include "weir-table-row.h"

G_BEGIN_DECLS

/* A line with more URLs than this is a list, not a row. */
#define WEIR_MAX_URL_COLUMNS 20

/* Why the sample is thought to be a table, weakest first. */
typedef enum
{
  WEIR_EVIDENCE_NONE,
  WEIR_EVIDENCE_ROWS,
  WEIR_EVIDENCE_HEADER,
  WEIR_EVIDENCE_USER,
} WeirEvidence;

/* The sample as one delimiter splits it. */
typedef struct
{
  const WeirImport *import;
  char delimiter;
  GPtrArray *rows;      /* Owned WeirRows. */
  WeirCellTest is_link; /* What counts as a URL in this sample. */
  int column;           /* The one with the most URLs, or the user's; -1 if none. */
  int header;           /* An index into rows, or -1. */
  WeirEvidence evidence;
  guint weight; /* Decides between guesses with the same evidence. */
} WeirTableSniffer;

WeirTableSniffer
weir_table_sniffer_make (const WeirImport *import, const char *sample, char delimiter);
void weir_table_sniffer_clear (WeirTableSniffer *guess);
/* For each column, how many of its cells below the header pass @test. */
GArray *weir_table_sniffer_count_by_column (const WeirTableSniffer *guess, WeirCellTest test);
/* 2 for "URL", 1 for "fastq_ftp" or "Links to my files", 0 for the rest. */
guint weir_table_sniffer_rate_heading (const WeirTableRow *row, int column);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirTableSniffer, weir_table_sniffer_clear)

G_END_DECLS
