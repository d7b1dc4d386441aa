"""The words of a question that have a fixed meaning, in English and Vietnamese.

Alternatives are parted by bars. A Vietnamese phrase of several words is also understood without
its accents. A single one isn't, since "hai" and "my" are other words.
"""

from movierec.movies.titles import words

GENRES = {
    "Action": "action|hành động",
    "Adventure": "adventure|adventures|phiêu lưu",
    "Animation": "animation|animated|cartoon|cartoons|hoạt hình",
    "Biography": "biography|biopic|biopics|biographical|tiểu sử",
    "Children": "family film|family films|family movie|family movies|family friendly|childrens"
    "|for kids|kids film|kids movie|kids movies|for children|thiếu nhi|trẻ em",
    "Comedy": "comedy|comedies|funny|funnier|hilarious|romcom|romcoms|rom com|hài|hài hước"
    "|phim hài|phim hài hước",
    "Crime": "crime|tội phạm|hình sự",
    "Documentary": "documentary|documentaries|tài liệu",
    "Drama": "drama|dramas|chính kịch|tâm lý",
    "Fantasy": "fantasy|giả tưởng|kỳ ảo",
    "Film-Noir": "film noir|noir|noirs",
    "History": "historical|lịch sử",
    "Horror": "horror|horrors|scary|scarier|kinh dị|phim ma",
    "Musical": "musical|musicals|nhạc kịch|ca nhạc",
    "Mystery": "mystery|mysteries|bí ẩn|trinh thám",
    "Romance": "romance|romances|romantic|romcom|romcoms|rom com|love story|lãng mạn|tình cảm",
    "Sci-Fi": "sci fi|scifi|science fiction|khoa học viễn tưởng|viễn tưởng",
    "Sport": "sport|sports|thể thao",
    "Thriller": "thriller|thrillers|giật gân|ly kỳ",
    "War": "war|chiến tranh",
    "Western": "western|westerns|cao bồi|viễn tây",
}
ANIME = "anime"  # Animation from Japan.

# By the country's code, or its name if it has none: what its films are called. The first word is
# also the name of its language.
COUNTRIES = {
    "US": "english|american|hollywood|mỹ|phim mỹ|hoa kỳ",
    "GB": "english|british|scottish|phim anh|nước anh|anh quốc",
    "FR": "french|pháp|phim pháp",
    "IT": "italian|phim ý|nước ý",
    "DE|West Germany|East Germany": "german|phim đức|nước đức",
    "ES": "spanish|tây ban nha",
    "JP": "japanese|nhật|phim nhật|nhật bản",
    "KR": "korean|south korean|hàn|phim hàn|hàn quốc",
    "CN|Hong Kong|TW": "mandarin|chinese|phim trung|trung quốc",
    "Hong Kong": "cantonese|hong kong|hồng kông",
    "TW": "mandarin|taiwanese|đài loan",
    "IN": "hindi|indian|bollywood|ấn độ",
    "VN": "vietnamese|phim việt|việt nam",
    "TH": "thai|phim thái|thái lan",
    "RU|Soviet Union": "russian|soviet|phim nga|nước nga|liên xô",
    "IR": "persian|iranian",
    "SE": "swedish|thụy điển",
    "DK": "danish|đan mạch",
    "NO": "norwegian|na uy",
    "FI": "finnish|phần lan",
    "IS": "icelandic",
    "SE|DK|NO|FI|IS": "swedish|scandinavian|nordic|bắc âu",
    "JP|KR|CN|Hong Kong|TW|TH|VN|ID": "mandarin|asian|châu á",
    "PL": "polish|ba lan",
    "CZ|Czechoslovakia": "czech",
    "HU": "hungarian",
    "RO": "romanian",
    "GR": "greek|hy lạp",
    "TR": "turkish|thổ nhĩ kỳ",
    "NL": "dutch|hà lan",
    "BE": "french|belgian",
    "AT": "german|austrian",
    "PT": "portuguese|bồ đào nha",
    "IE": "english|irish",
    "CA": "english|canadian",
    "AU": "english|australian|phim úc",
    "NZ": "english|new zealand",
    "MX": "spanish|mexican",
    "AR": "spanish|argentine|argentinian",
    "BR": "portuguese|brazilian",
    "ID": "indonesian",
    "IL": "hebrew|israeli",
}
# "The French Revolution" names no country of origin.
NOT_FROM_THERE = "war|revolution|resistance|empire|civil|mafia|army|dream|history|soldier|soldiers"

# Plots seldom state a mood, so each stands for genres and keywords that lean towards it or away.
# "adults" stands for a film that is rated for them alone, and "old" for one from when colour
# was rare.
MOODS = {
    "slow|slowburn|quiet|meditative|contemplative|chậm": "Drama +1, Action -1.5, Comedy -.5",
    "violent|violence|gory|gore|bloody|brutal|bạo lực|máu me": (
        "adults +2, Horror +2, Action +1, War +1, Thriller +1, Comedy -1.5, splatter horror +3, "
        "splatter +3, slasher horror +2, slasher +2, body horror +2, zombie horror +2, zombie +2, "
        "gangster +2, serial killer +1"
    ),
    "for adults|grown up|for grown ups|người lớn": "adults +1, adult animation +2, Children -3",
    "black and white|black & white|đen trắng": "old +4",
    "feel good|feelgood|uplifting|heartwarming|wholesome|cosy|cozy|cute|cheerful|light|lighter"
    "|lighthearted|fun|nhẹ nhàng|vui": (
        "Comedy +1, Children +.4, Horror -2, Thriller -1, War -1, Crime -.5"
    ),
    "sad|depressing|tearjerker|cry|heartbreaking|buồn|cảm động": (
        "Drama +1, tragedy +1, Comedy -1, Action -1, Horror -1"
    ),
    "dark|darker|gritty|bleak|disturbing|đen tối": (
        "Thriller +.5, Crime +.5, Children -2, Comedy -.5"
    ),
    "tense|suspense|suspenseful|gripping|hồi hộp": "Thriller +1, Comedy -1",
    "creepy|spooky|terrifying|đáng sợ": "Horror +1.5",
}

NEGATIONS = (
    "no|not|non|without|nothing|except|avoid|never|dont|didnt|isnt|shouldnt|hate|hated|dislike"
    "|less|không|đừng|trừ|khong"
)
# After one of these, a title is an example.
EXAMPLE_CUES = (
    "like|liked|love|loved|enjoyed|similar to|such as|than|watched|saw|seen|vein of|meets|adored"
    "|favourite|favorite|favourites|favorites|giống|như|thích|kiểu|giong|nhu|thich"
)
# A request says these far more often than a description of one film does, and the other way round.
REQUEST_CUES = (
    "suggest|suggestion|suggestions|recommend|recommendation|recommendations|movies|films|similar"
    "|mood|favorite|favourite|loved|liked|enjoyed|best|good|great|tonight|watch|genre|recently"
)
MEMORY_CUES = (
    "remember|recall|remembered|tomt|memory|scene|ago|forgot|vaguely|possibly|probably|believe"
    "|he|she|his|him|goes|gets|ends|starts|young|woman|man|girl|guy|kid|killed|think"
)

STOP_WORDS = frozenset(
    words(
        """a about actually after again all already also am an and any anybody anyone anything are
        around as at be because been before being best both but by can cant could did didnt do does
        doesnt dont doing each else enjoy enjoyed even ever every favorite favourite feel few film
        films find flick flicks for from get give go going good got great guys had has have havent
        having he hello help her here hey hi him his how i id if im in into is isnt it its ive just
        kind kinda know like liked look looking lot lots love loved make many maybe me might mood
        more most movie movies much my need nice no non not nothing now of off ok on one ones only
        or other others our out over please pretty probably quite rather really recall recently
        recommend recommendation recommendations remember saw see seen set she should show similar
        so some someone something sort still such suggest suggestion suggestions sure than thank
        thanks that the their them then there these they thing things think this those though
        through to tomt tonight too trying type up us very want wanted was watch watched watching
        we well were what whats when where which while who why will with without would yet you your
        phim bo nao gi toi minh muon xem cho tim hay va nhung co cua ve mot la khong voi giong nhu
        thich kieu nay qua cac duoc tieng dung"""
    )
)
