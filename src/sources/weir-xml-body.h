#pragma once

#include "weir-listing.h"
#include "weir-read-budget.h"
#include "weir-xml-input.h"

G_BEGIN_DECLS

/* A WeirXmlBody reads the body of a listing as XML, within the limits for a reply. */
typedef struct
{
  WeirListing *listing; /* (unowned) */
  gsize position;       /* This many bytes of the body have been read. */
  WeirReadBudget budget;
  WeirXmlInput input;
} WeirXmlBody;

/* Prepares @self, which must not move in memory afterwards. Returns whether the root element is
 * one of @roots, which lists local names between spaces. */
gboolean weir_xml_body_begin (WeirXmlBody *self, WeirListing *listing, const char *roots);
void weir_xml_body_clear (WeirXmlBody *self);

/* Returns the next element as weir_xml_input_next() does. If the document is damaged or cut, this
 * fails the listing and returns NULL. */
const xmlNode *weir_xml_body_next (WeirXmlBody *self, const char *whole, const char *bare);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirXmlBody, weir_xml_body_clear)

G_END_DECLS
