{# Finding the ids of a list that name a subscriber in another spelling. #}

{% macro matches(listed, subscribers) %}
-- One row: how many ids are listed, and how many of them are subscribers' ids exactly.
select count(*) as listed, count(subscribers.id) as matched
from {{ listed | identifier }} as listed
left join {{ subscribers | identifier }} as subscribers on listed.id = subscribers.id
{% endmacro %}

{% macro forms(table, any_prefix) %}
-- One row for each form of each id. The whole form has no letter case, punctuation, leading zeros or `.0`.
-- The other forms also lack the letters before a number, or the country code before a phone number.
with plain as (
    select
        id,
        case when regexp_full_match(id, '[1-9]\d*') then id else regexp_replace(
            regexp_replace(translate(lower(id), '０１２３４５６７８９', '0123456789'), '\.0+$|,00?$|[^\pL\d]', '', 'g'),
            '^(\pL*)0+(.)', '\1\2'
        ) end as whole
    from {{ table | identifier }}
),

forms as (
    select id, whole, unnest(case
        when {{ "false" if any_prefix else "not regexp_matches(id, '^(\\+|00)')" }} then [whole]
        when regexp_full_match(whole, '\pL+\d+') then [whole, regexp_extract(whole, '\d+')]
        when regexp_full_match(whole, '\d{9,}') then [whole[cut:] for cut in range(1, least(6, length(whole) - 6))]
        else [whole]
    end) as form
    from plain
)

select id, form, form = whole as is_whole from forms where form <> ''
{% endmacro %}

{% macro missed(listed, listed_forms, subscribers, subscriber_forms) %}
-- One row: how many subscribers are on the list only in another spelling, with the two spellings of one.
with pairs as (
    select listed.id as listed_id, subscribers.id as subscriber_id
    from {{ listed_forms | identifier }} as listed
    inner join ({{ subscriber_forms }}) as subscribers on listed.form = subscribers.form
    where listed.id <> subscribers.id and (listed.is_whole or subscribers.is_whole)
)

select
    count(distinct subscriber_id) as subscribers,
    min(listed_id) as example_listed,
    arg_min(subscriber_id, listed_id) as example_subscriber
from pairs
where listed_id not in (select id from {{ subscribers | identifier }})
    and subscriber_id not in (select id from {{ listed | identifier }})
{% endmacro %}

{% macro shared_forms(forms) %}
-- One row: how many subscribers share their whole form with an earlier one.
select count(*) - count(distinct form) as subscribers from ({{ forms }}) as forms where is_whole
{% endmacro %}
