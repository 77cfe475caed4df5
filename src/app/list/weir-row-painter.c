#include "weir-row-painter.h"

#include <adwaita.h>
#include <math.h>

#include "weir-compat.h"

#define ICON_SIZE 16
#define BUTTON_WIDTH 30
#define GAP 12
#define PADDING 7
#define BAR_HEIGHT 4
#define MAP_CELLS 64
#define PULSE_SHARE 0.25
#define PULSE_PERIOD (2.0 * G_USEC_PER_SEC)

/* Widths, in line heights. */
#define ONE_LINE_WIDTH 28
#define HOST_COLUMN_FROM 40
#define AMOUNT_WIDTH 8
#define SPEED_WIDTH 4.5

typedef struct
{
  GtkWidget *cell;
  GtkSnapshot *snapshot;
  const WeirRowLook *look;
  int line;
  int height;
  gboolean mirrored;
  GdkRGBA tone;
  GdkRGBA text;
  GdkRGBA dim;
} Painter;

/* A stretch of the row's width, counted from where reading starts. */
typedef struct
{
  int start;
  int end;
} Column;

static int
find_x (const Painter *painter, Column column)
{
  return painter->mirrored ? gtk_widget_get_width (painter->cell) - column.end : column.start;
}

static Column
take_start (Column *rest, int width)
{
  Column taken = { rest->start, rest->start + width };

  rest->start = taken.end + GAP;
  return taken;
}

static Column
take_end (Column *rest, int width)
{
  Column taken = { rest->end - width, rest->end };

  rest->end = taken.start - GAP;
  return taken;
}

typedef enum
{
  TEXT_NAME,
  TEXT_DIM,
  TEXT_FIGURE,
  TEXT_STATUS,
} TextStyle;

static const GdkRGBA *
choose_color (const Painter *painter, TextStyle style)
{
  if (style == TEXT_NAME)
    return &painter->text;
  if (style == TEXT_STATUS && g_str_equal (painter->look->tone, "error"))
    return &painter->tone;
  return &painter->dim;
}

static void
paint_text (const Painter *painter, const char *text, TextStyle style, Column column, int y)
{
  g_autoptr (PangoLayout) layout = NULL;

  if (text == NULL || column.end <= column.start)
    return;
  layout = gtk_widget_create_pango_layout (painter->cell, text);
  pango_layout_set_width (layout, (column.end - column.start) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout,
                              style == TEXT_NAME ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  /* Figures go to the column's end, and the rest to its start. Pango takes "right" to mean the end,
   * unless the text runs from right to left. */
  if ((style == TEXT_FIGURE) != (pango_layout_get_direction (layout, 0) == PANGO_DIRECTION_RTL))
    pango_layout_set_alignment (layout, PANGO_ALIGN_RIGHT);

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (find_x (painter, column), y));
  gtk_snapshot_append_layout (painter->snapshot, layout, choose_color (painter, style));
  gtk_snapshot_restore (painter->snapshot);
}

static void
paint_icon (const Painter *painter, Column column)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (painter->cell));
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (theme, painter->look->icon, NULL, ICON_SIZE,
                                  gtk_widget_get_scale_factor (painter->cell), GTK_TEXT_DIR_LTR, 0);
  const GdkRGBA colors[] = { painter->tone, painter->tone, painter->tone, painter->tone };
  int y = (painter->height - ICON_SIZE) / 2;

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (find_x (painter, column), y));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), painter->snapshot,
                                            ICON_SIZE, ICON_SIZE, colors, G_N_ELEMENTS (colors));
  gtk_snapshot_restore (painter->snapshot);
}

static void
paint_pill (const Painter *painter, Column column, int y, const GdkRGBA *color)
{
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (find_x (painter, column), y, column.end - column.start, BAR_HEIGHT);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, BAR_HEIGHT / 2.0);
  gtk_snapshot_push_rounded_clip (painter->snapshot, &outline);
  gtk_snapshot_append_color (painter->snapshot, color, &bounds);
  gtk_snapshot_pop (painter->snapshot);
}

static void
paint_pieces (const Painter *painter, Column column, int y)
{
  guint64 map = painter->look->map;
  int width = column.end - column.start;

  for (int first = 0, end; first < MAP_CELLS; first = end + 1)
    {
      for (end = first; end < MAP_CELLS && (map >> end & 1);)
        end++;
      if (end > first)
        paint_pill (painter,
                    (Column){ column.start + width * first / MAP_CELLS,
                              column.start + width * end / MAP_CELLS },
                    y, &painter->tone);
    }
}

/* A pulse moves when the row is drawn again, which is when data has come. */
static void
paint_bar (const Painter *painter, Column column, int y)
{
  int width = column.end - column.start;
  Column filled = { column.start, column.start + (int) (width * painter->look->fraction) };
  GdkRGBA trough = painter->text;

  if (painter->look->bar == WEIR_BAR_NONE || width <= 0)
    return;
  if (painter->look->bar == WEIR_BAR_PULSE)
    {
      double swing = fabs (fmod (g_get_monotonic_time () / PULSE_PERIOD, 1) * 2 - 1);

      filled.start += (int) (swing * (1 - PULSE_SHARE) * width);
      filled.end = filled.start + (int) (PULSE_SHARE * width);
    }
  trough.alpha *= 0.15F;
  paint_pill (painter, column, y, &trough);
  if (painter->look->map == 0)
    paint_pill (painter, filled, y, &painter->tone);
  else
    paint_pieces (painter, column, y);
}

static void
paint_one_line (const Painter *painter, WeirRowItem *item, Column rest)
{
  int width = gtk_widget_get_width (painter->cell);
  gboolean has_host = width >= HOST_COLUMN_FROM * painter->line;

  paint_text (painter, weir_row_item_get_name (item), TEXT_NAME,
              take_start (&rest, width * (has_host ? 28 : 30) / 100), PADDING);
  if (has_host)
    paint_text (painter, weir_row_item_get_host (item), TEXT_DIM,
                take_start (&rest, width * 17 / 100), PADDING);
  if (painter->look->bar == WEIR_BAR_NONE)
    {
      paint_text (painter, painter->look->status, TEXT_STATUS, rest, PADDING);
      return;
    }
  paint_text (painter, painter->look->speed, TEXT_FIGURE,
              take_end (&rest, SPEED_WIDTH * painter->line), PADDING);
  paint_text (painter, painter->look->status, TEXT_FIGURE,
              take_end (&rest, AMOUNT_WIDTH * painter->line), PADDING);
  paint_bar (painter, rest, (painter->height - BAR_HEIGHT) / 2);
}

static void
paint_two_lines (const Painter *painter, WeirRowItem *item, Column rest)
{
  int y = PADDING + painter->line;

  paint_text (painter, weir_row_item_get_name (item), TEXT_NAME, rest, PADDING - 1);
  paint_bar (painter, rest, y + painter->line + 1);
  if (painter->look->speed != NULL)
    paint_text (painter, painter->look->speed, TEXT_FIGURE,
                take_end (&rest, SPEED_WIDTH * painter->line), y);
  paint_text (painter, painter->look->status, TEXT_STATUS, rest, y);
}

static int
count_lines (int line_height, int width)
{
  return width >= ONE_LINE_WIDTH * line_height ? 1 : 2;
}

int
weir_row_measure_height (int line_height, int width)
{
  return count_lines (line_height, width) * line_height + 2 * PADDING;
}

void
weir_row_paint (
    GtkWidget *cell, GtkSnapshot *snapshot, WeirRowItem *item, int line_height, gboolean has_button)
{
  int width = gtk_widget_get_width (cell);
  Column rest = { 0, has_button ? width - BUTTON_WIDTH : width };
  Painter painter = {
    .cell = cell,
    .snapshot = snapshot,
    .look = weir_row_item_get_look (item),
    .line = line_height,
    .height = gtk_widget_get_height (cell),
    .mirrored = gtk_widget_get_direction (cell) == GTK_TEXT_DIR_RTL,
  };

  weir_compat_get_color (cell, &painter.tone);
  weir_compat_get_color (gtk_widget_get_parent (cell), &painter.text);
  painter.dim = painter.text;
  if (!adw_style_manager_get_high_contrast (adw_style_manager_get_default ()))
    painter.dim.alpha *= 0.7F;

  paint_icon (&painter, take_start (&rest, ICON_SIZE));
  if (count_lines (line_height, width) == 1)
    paint_one_line (&painter, item, rest);
  else
    paint_two_lines (&painter, item, rest);
}
