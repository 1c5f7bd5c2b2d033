#include "win/overlay.h"

#include <stdio.h>

enum { MARGIN = 8, GRAPH_HEIGHT = 60, BAR_WIDTH = 2, FONT_HEIGHT = 14, LEGEND_WIDTH = 100, SCALE_WIDTH = 60 };

static const COLORREF ground = RGB(16, 18, 24), ink = RGB(230, 232, 238), rule = RGB(80, 86, 100);
static const COLORREF scale_ink = RGB(160, 166, 180);
static const COLORREF on_time = RGB(80, 170, 110), missed = RGB(240, 80, 70), rebuilt = RGB(250, 200, 60);

static void fill_rect(HDC context, int x, int y, int width, int height, COLORREF color) {
    SetDCBrushColor(context, color);
    FillRect(context, &(RECT){x, y, x + width, y + height}, GetStockObject(DC_BRUSH));
}

static void write_text(HDC context, int x, int y, const char *text, COLORREF color) {
    wchar_t wide[1024] = {0};
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, COUNT_OF(wide) - 1);
    SetTextColor(context, color);
    DrawTextW(context, wide, -1, &(RECT){x, y, OVERLAY_WIDTH - MARGIN, OVERLAY_HEIGHT}, DT_NOPREFIX);
}

// The graph is three refreshes tall, with a labelled line at each.
static void draw_graph(HDC context, Timeline *timeline) {
    enum { REFRESH_COUNT = 3, REFRESH_HEIGHT = GRAPH_HEIGHT / REFRESH_COUNT, LEFT = MARGIN + SCALE_WIDTH };
    int floor = OVERLAY_HEIGHT - MARGIN - FONT_HEIGHT - 4, x = OVERLAY_WIDTH - MARGIN - BAR_WIDTH;
    for (int refresh = 1; refresh <= REFRESH_COUNT; refresh++) {
        char label[32];
        int y = floor - refresh * REFRESH_HEIGHT;
        snprintf(label, sizeof label, "%.1f ms", refresh * timeline->display.period * 1e3);
        fill_rect(context, LEFT, y, OVERLAY_WIDTH - MARGIN - LEFT, 1, rule);
        write_text(context, MARGIN, y - FONT_HEIGHT / 2, label, scale_ink);
    }
    for (uint64_t index = timeline->scheduled; index > 1 && x >= LEFT; index--, x -= BAR_WIDTH) {
        const FrameRecord *frame = timeline_frame(timeline, index);
        double refreshes = (frame->start - timeline_frame(timeline, index - 1)->start) / timeline->display.period;
        int height = (int)CLAMP(refreshes * REFRESH_HEIGHT + 0.5, 1, GRAPH_HEIGHT);
        fill_rect(context, x, floor - height, BAR_WIDTH, height, frame->missed ? missed : on_time);
        if (frame->rebuild > 0) fill_rect(context, x, floor - GRAPH_HEIGHT, BAR_WIDTH, GRAPH_HEIGHT / 4, rebuilt);
    }
    write_text(context, LEFT, floor + 2, "frame time", on_time);
    write_text(context, LEFT + LEGEND_WIDTH, floor + 2, "missed", missed);
    write_text(context, LEFT + 2 * LEGEND_WIDTH, floor + 2, "rebuild", rebuilt);
}

RecentFigures overlay_get_recent_figures(Timeline *timeline) {
    const double span = 1;
    const FrameRecord *last = timeline_frame(timeline, timeline->scheduled), *first = last;
    double latency_sum = 0;
    int shown_count = 0;
    while (first->index > 1 && timeline->presented - first->index < TIMELINE_FRAMES - 2 &&
           last->start - first->start < span) {
        latency_sum += first->dropped ? 0 : first->flip.shown - first->start;
        shown_count += !first->dropped;
        first = timeline_frame(timeline, first->index - 1);
    }
    return (RecentFigures){.frame_rate =
                               first == last ? 0 : (double)(last->index - first->index) / (last->start - first->start),
                           .latency = shown_count ? latency_sum / shown_count : 0};
}

void overlay_paint(const Canvas *canvas, const char *text, Timeline *timeline) {
    HDC context = canvas->context;
    NONCLIENTMETRICSW metrics = {.cbSize = sizeof metrics};
    SystemParametersInfoW(SPI_GETNONCLIENTMETRICS, sizeof metrics, &metrics, 0);
    metrics.lfMessageFont.lfHeight = FONT_HEIGHT + 1;
    metrics.lfMessageFont.lfQuality = ANTIALIASED_QUALITY;
    HGDIOBJ old_font = SelectObject(context, CreateFontIndirectW(&metrics.lfMessageFont));
    SetBkMode(context, TRANSPARENT);
    fill_rect(context, 0, 0, OVERLAY_WIDTH, OVERLAY_HEIGHT, ground);
    write_text(context, MARGIN, MARGIN, text, ink);
    draw_graph(context, timeline);
    DeleteObject(SelectObject(context, old_font));
    GdiFlush();
}
