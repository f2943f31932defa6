"""The usual English and Chinese names of each field, best first.

Case, width, spaces, `_` and `-` do not matter. A dot leads into nested JSON.
"""

USUAL_NAMES = {
    "id": """id article_id post_id news_id doc_id tweet_id weibo_id id_str mid guid uuid _id
        _id.$oid 文章id 新闻id 微博id 帖子id 编号 文章编号 編號""",
    "title": """title headline subject title.rendered headline.main
        标题 新闻标题 文章标题 题目 標題 新聞標題""",
    "text": """full_text extended_tweet.full_text text content body article_body content_text
        content_html text_raw message selftext content.rendered 正文 内容 正文内容 新闻正文 新闻内容
        文章正文 文章内容 微博正文 微博内容 博文 全文 文本 內容 內文 main_text body_text body_html
        article_text article_content news_content post_content post_text content_encoded
        description summary abstract 摘要 desc digest excerpt snippet 简介 导语""",
    "published_at": """published_at published publish_time published_time pub_time publish_date
        published_date pub_date date_published publication_date posted_at post_time post_date
        created_at create_time created_time created_utc created published_at.$date
        发布时间 发表时间 发稿时间 发文时间 发帖时间 创建时间 發布時間 發佈時間 發表時間
        datetime timestamp time 时间 時間 发布日期 发表日期 發布日期 發佈日期 date 日期""",
    "source": """source source.name source_name publisher outlet site media
        来源 新闻来源 文章来源 媒体 媒体名称 网站 來源 媒體 公众号 公众号名称""",
    "section": """section sections section_name section.name category categories category_name
        category.name desk channel
        栏目 频道 版块 板块 版面 分类 类别 新闻分类 欄目 頻道 分類 類別""",
    "url": """url link permalink article_url web_url href
        链接 原文链接 文章链接 新闻链接 微博链接 网址 連結 鏈接 網址""",
    "participants": "participants 参与人数 参与数 互动数 互动量 參與人數",
    "comments": """comments comment_count comments_count num_comments replies reply_count
        replies_count public_metrics.reply_count
        评论数 评论量 跟帖数 回复数 评论 評論數 留言數""",
    "likes": """likes like_count likes_count attitudes_count favorite_count favourites_count
        liked_count public_metrics.like_count 点赞数 点赞量 点赞 點讚數 按讚數""",
    "reposts": """reposts repost_count reposts_count retweets retweet_count shares share_count
        shared_count reblogs_count public_metrics.retweet_count
        转发数 转发量 分享数 转发 轉發數 分享數""",
    "author": """author.id user.id account.id uid 用户id 作者id author author.name user
        user.screen_name user.name screen_name 作者 博主 发布者 用户名 用户昵称 昵称""",
    "followers": """author.followers followers followers_count follower_count
        author.followers_count user.followers user.followers_count account.followers_count
        粉丝数 粉丝量 粉丝 粉絲數""",
    "observed_at": """observed_at crawled_at fetched_at collected_at
        观测时间 观察时间 统计时间 采集时间 抓取时间""",
    "withdrawn_at": "withdrawn_at 撤稿时间 撤回时间",
}
