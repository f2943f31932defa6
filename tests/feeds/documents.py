"""Small feeds."""


def item(name, date="", text="正文"):
    return (
        f'<item><guid isPermaLink="false">{name}</guid><title>{name}</title><link>/a/{name}</link>'
        f"<description>{text}</description><pubDate>{date}</pubDate></item>"
    )


def rss(*items, encoding="UTF-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0">'
        f"<channel><title>澜川日报</title>{''.join(items)}</channel></rss>"
    )
