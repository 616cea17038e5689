"""What Redis runs for each operation of the store. A script is atomic, and uses one clock.

websearch:version           1
websearch:attempts:MONTH    hash of DAY:PROVIDER to a number; websearch:failures:MONTH likewise
websearch:turns             hash of PROVIDER to the time of its last request
websearch:rests             hash of PROVIDER:ACCOUNT to "UNTIL CODE"
websearch:claim:KEY         present while that answer is being fetched
websearch:cache:KEY         an entry, which expires by itself
websearch:cache-order       the entries' keys by time of storing
websearch:cache-sizes       hash of KEY to bytes, and their "total"
"""

from websearch_state._store import FORMAT_VERSION

VERSION_REFUSAL = "STATEVERSION "
_READING = f"""
local version = redis.call('GET', 'websearch:version')
if version and version ~= '{FORMAT_VERSION}' then
    return redis.error_reply('{VERSION_REFUSAL}' .. version)
end
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
"""
_WRITING = f"""{_READING}
if not version then redis.call('SET', 'websearch:version', '{FORMAT_VERSION}') end
"""
_FORGET = """
local function forget(key)
    local size = redis.call('HGET', 'websearch:cache-sizes', key)
    local removed = redis.call('DEL', 'websearch:cache:' .. key)
    redis.call('ZREM', 'websearch:cache-order', key)
    if size then
        redis.call('HDEL', 'websearch:cache-sizes', key)
        redis.call('HINCRBY', 'websearch:cache-sizes', 'total', '-' .. size)
    end
    return removed
end
"""
_RESTS_IN_FORCE = """
local rests, all = {}, redis.call('HGETALL', 'websearch:rests')
for i = 1, #all, 2 do
    local ends, code = string.match(all[i + 1], '(%S+) (%S+)')
    if tonumber(ends) > now then rests[all[i]] = {left = ends - now, code = code} end
end
"""

CACHED = f"{_READING} return redis.call('GET', 'websearch:cache:' .. ARGV[1])"

KEEP = f"""{_WRITING}{_FORGET}
local key, value, milliseconds, max_bytes = unpack(ARGV)
redis.call('ZADD', 'websearch:cache-order', now, key) -- a server that is full refuses here
local replaced = redis.call('HGET', 'websearch:cache-sizes', key) or 0
redis.call('SET', 'websearch:cache:' .. key, value, 'PX', milliseconds)
redis.call('HSET', 'websearch:cache-sizes', key, #value)
redis.call('HINCRBY', 'websearch:cache-sizes', 'total', #value - replaced)
while true do
    local oldest = redis.call('ZRANGE', 'websearch:cache-order', 0, 0)[1]
    local total = redis.call('HGET', 'websearch:cache-sizes', 'total')
    local fits = tonumber(total) <= tonumber(max_bytes)
    if not oldest or (fits and redis.call('EXISTS', 'websearch:cache:' .. oldest) == 1) then
        break
    end
    forget(oldest)
end
"""

CLEAR_SOME = f"""{_READING}{_FORGET}
local keys, removed = redis.call('ZRANGE', 'websearch:cache-order', 0, 499), 0
for _, key in ipairs(keys) do removed = removed + forget(key) end
return {{removed, redis.call('ZCARD', 'websearch:cache-order')}}
"""

CLAIM = f"""{_WRITING}
return redis.call('SET', 'websearch:claim:' .. ARGV[1], 1, 'NX', 'PX', ARGV[2]) and 1 or 0
"""

EXTEND_CLAIM = f"{_READING} redis.call('PEXPIRE', 'websearch:claim:' .. ARGV[1], ARGV[2])"

# From ARGV[7] on come the month's attempts, day by day, as this process last saw them.
ADMIT = f"""{_WRITING}
local provider, month = ARGV[1], ARGV[2]
local today, monthly = tonumber(ARGV[3]), tonumber(ARGV[4])
local daily, interval = tonumber(ARGV[5]), tonumber(ARGV[6])
local hash, fields, total = 'websearch:attempts:' .. month, {{}}, 0
for day = 1, 31 do fields[day] = string.format('%s-%02d:%s', month, day, provider) end
local days = redis.call('HMGET', hash, unpack(fields))
for day = 1, 31 do
    local stored, seen = tonumber(days[day] or 0), tonumber(ARGV[6 + day] or 0)
    if seen > stored then redis.call('HSET', hash, fields[day], seen) end
    days[day] = math.max(stored, seen)
    total = total + days[day]
end
if monthly and total >= monthly then return {{'monthly', '0', days}} end
if daily and days[today] >= daily then return {{'daily', '0', days}} end
if interval > 0 then
    local since = now - (redis.call('HGET', 'websearch:turns', provider) or 0)
    if since >= 0 and since < interval then return {{'', tostring(interval - since), days}} end
    redis.call('HSET', 'websearch:turns', provider, now)
end
days[today] = redis.call('HINCRBY', hash, fields[today], 1)
return {{'', '0', days}}
"""

ADD_COUNTS = f"""{_WRITING}
for i = 1, #ARGV, 4 do
    local month, field = string.sub(ARGV[i], 1, 7), ARGV[i] .. ':' .. ARGV[i + 1]
    redis.call('HINCRBY', 'websearch:attempts:' .. month, field, ARGV[i + 2])
    redis.call('HINCRBY', 'websearch:failures:' .. month, field, ARGV[i + 3])
end
"""

COUNTS = f"""{_READING}
local counts, all = {{}}, redis.call('HGETALL', 'websearch:attempts:' .. ARGV[1])
for i = 1, #all, 2 do
    local failures = redis.call('HGET', 'websearch:failures:' .. ARGV[1], all[i]) or 0
    table.insert(counts, {{all[i], tonumber(all[i + 1]), tonumber(failures)}})
end
return counts
"""

BEGIN_REST = f"""{_WRITING}{_RESTS_IN_FORCE}
local name, seconds, code = ARGV[1], tonumber(ARGV[2]), ARGV[3]
for i = 1, #all, 2 do
    if not rests[all[i]] then redis.call('HDEL', 'websearch:rests', all[i]) end
end
if not rests[name] or rests[name].left < seconds then
    redis.call('HSET', 'websearch:rests', name, string.format('%.3f %s', now + seconds, code))
end
"""

RESTS = f"""{_READING}{_RESTS_IN_FORCE}
local rows = {{}}
for name, rest in pairs(rests) do table.insert(rows, {{name, tostring(rest.left), rest.code}}) end
return rows
"""

END_RESTS = f"""{_READING}{_RESTS_IN_FORCE}
local ended = 0
for name in pairs(rests) do
    if string.match(name, '[^:]*') == ARGV[1] then
        ended = ended + redis.call('HDEL', 'websearch:rests', name)
    end
end
return ended
"""
