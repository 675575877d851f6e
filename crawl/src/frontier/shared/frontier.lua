-- The frontier that workers share. Redis runs each call as one step. docs/several-machines.md names the keys.

local step, me, input = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
-- A worker that has not been heard of for so long has lost its hosts.
local LEASE = 10000

local function call(command, key, ...)
  return redis.call(command, 'findling:' .. key, ...)
end

local function is_alive(worker)
  return worker and call('ZSCORE', 'workers', worker)
end

local function enqueue(entry)
  if not call('ZSCORE', 'taken:' .. entry.origin, entry.url) then
    call('ZADD', 'queue:' .. entry.origin, entry.by_depth == 0 and entry.score or entry.by_depth * entry.depth, entry.url)
    call('SREM', 'passed:' .. entry.origin, entry.url)
    call('HSET', 'active', entry.origin, entry.host)
  end
end

local function requeue(urls)
  for _, url in ipairs(urls) do
    enqueue(cjson.decode(call('HGET', 'seen', url)))
  end
end

local function put_back(origin)
  local urls = call('ZRANGE', 'taken:' .. origin, 0, -1)
  call('DEL', 'taken:' .. origin)
  requeue(urls)
end

-- Returns whether the URL is new.
local function add(link)
  local known = call('HGET', 'seen', link.url)
  local entry = known and cjson.decode(known) or link
  local is_named_list = link.kind == 'List' and entry.kind ~= 'List'
  local is_better = is_named_list or link.depth < entry.depth or (entry.is_suspect and not link.is_suspect)
  local waits = not known or call('ZSCORE', 'queue:' .. link.origin, link.url)
  if known and (waits or is_better) then
    entry.kind = is_named_list and 'List' or entry.kind
    entry.depth, entry.is_suspect = math.min(entry.depth, link.depth), entry.is_suspect and link.is_suspect
    entry.score = entry.score + (waits and link.score or 0)
  end
  if waits or is_better then
    call('HSET', 'seen', link.url, cjson.encode(entry))
  end
  if waits or (is_better and call('SISMEMBER', 'passed:' .. link.origin, link.url) == 1) then
    enqueue(entry)
  end
  return not known
end

local function finish(done)
  call('ZREM', 'taken:' .. done.origin, done.url)
  call('ZREM', 'queue:' .. done.origin, done.url)
  call('ZADD', 'due', done.due_at, done.url)
  call('HSET', 'keepers', done.url, me)
  local known = done.page_hash ~= cjson.null and call('HGET', 'seen', done.url)
  if known then
    local entry = cjson.decode(known)
    entry.page_hash = done.page_hash
    call('HSET', 'seen', done.url, cjson.encode(entry))
  end
  if done.is_passed_over then
    call('SADD', 'passed:' .. done.origin, done.url)
  end
end

local function release(host, rest)
  if call('HGET', 'owners', host) == me then
    call('HDEL', 'owners', host)
    call('SET', 'resting:' .. host, 1, 'PX', rest + 1)
  end
end

-- A new store may stand in for a lost one, so only what a running worker has counts as fetched.
local function requeue_unkept()
  local keepers = call('HGETALL', 'keepers')
  for index = 1, #keepers, 2 do
    if not is_alive(keepers[index + 1]) then
      call('HDEL', 'keepers', keepers[index])
      requeue({ keepers[index] })
    end
  end
end

local steps = {}

-- The first worker of a run lets all that is due wait again.
function steps.join()
  if input.is_new_store then
    call('SET', 'new_store_at', now)
    requeue_unkept()
  end
  if call('ZCARD', 'workers') == 1 then
    local is_all_due = input.is_all_due and call('SETNX', 'checking_all', 1) == 1
    requeue(call('ZRANGEBYSCORE', 'due', '-inf', is_all_due and '+inf' or math.floor(now / 1000)))
  end
end

-- Takes what a store knows, in case Redis has forgotten it or never heard of it.
function steps.restore()
  for _, row in ipairs(input) do
    local link, done = row[1], row[2]
    if call('HEXISTS', 'seen', link.url) == 0 then
      add(link)
    end
    local due_at = tonumber(call('ZSCORE', 'due', link.url))
    if done ~= cjson.null and not due_at then
      finish(done)
    elseif done ~= cjson.null and done.due_at == due_at then
      call('HSET', 'keepers', link.url, me)
    end
  end
end

function steps.add()
  local are_new = {}
  for index, link in ipairs(input) do
    are_new[index] = add(link) and 1 or 0
  end
  return are_new
end

function steps.take()
  local entries = {}
  if call('HGET', 'owners', input.host) == me then
    for index, url in ipairs(call('ZREVRANGE', 'queue:' .. input.origin, 0, input.count - 1)) do
      call('ZREM', 'queue:' .. input.origin, url)
      call('ZADD', 'taken:' .. input.origin, 0, url)
      entries[index] = call('HGET', 'seen', url)
    end
  end
  return entries
end

function steps.finish()
  for _, done in ipairs(input) do
    finish(done)
  end
end

function steps.recheck()
  for _, url in ipairs(input) do
    if call('HEXISTS', 'seen', url) == 1 then
      requeue({ url })
    end
  end
end

function steps.reconsider()
  requeue(call('SMEMBERS', 'passed:' .. input))
end

function steps.announce()
  if call('SADD', 'told', input) == 1 then
    call('RPUSH', 'news', input)
  end
end

-- Returns how many workers there are, who has the host of each origin with work left, and the news.
function steps.survey()
  for host, rest in pairs(input.release) do
    release(host, rest)
  end
  local active, origins = call('HGETALL', 'active'), {}
  for index = 1, #active, 2 do
    local origin, host = active[index], active[index + 1]
    local owner = call('HGET', 'owners', host)
    if call('EXISTS', 'queue:' .. origin, 'findling:taken:' .. origin) == 0 then
      call('HDEL', 'active', origin)
    else
      table.insert(origins, { origin, is_alive(owner) and owner or '' })
    end
  end
  return { call('ZCARD', 'workers'), origins, call('LRANGE', 'news', input.heard, -1) }
end

-- Takes a list of hosts, each with its origins, and returns those that are now this worker's.
function steps.claim()
  local won = {}
  for _, pair in ipairs(input) do
    local host = pair[1]
    if not is_alive(call('HGET', 'owners', host)) and call('EXISTS', 'resting:' .. host) == 0 then
      call('HSET', 'owners', host, me)
      for _, origin in ipairs(pair[2]) do
        put_back(origin)
      end
      table.insert(won, host)
    end
  end
  return won
end

-- Returns how many URLs wait.
function steps.leave()
  for host, rest in pairs(input.release) do
    release(host, rest)
  end
  call('ZREM', 'workers', me)
  local waiting = 0
  for _, origin in ipairs(call('HKEYS', 'active')) do
    waiting = waiting + call('ZCARD', 'queue:' .. origin) + call('ZCARD', 'taken:' .. origin)
  end
  if input.is_round_over then
    call('DEL', 'checking_all')
  end
  return waiting
end

-- Of workers that start together, one must still find itself the first when it joins.
if step ~= 'restore' then
  call('ZADD', 'workers', now, me)
end
-- A worker may have been dead already, though not yet missed, when a new store came.
local replaced = call('ZCOUNT', 'workers', '-inf', math.min(now - LEASE, tonumber(call('GET', 'new_store_at') or 0)))
call('ZREMRANGEBYSCORE', 'workers', '-inf', now - LEASE)
if replaced > 0 then
  requeue_unkept()
end
return steps[step]() or {}
