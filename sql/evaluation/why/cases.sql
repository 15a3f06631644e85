-- One row for each subscriber and month whose outcome is known, contacted or not.
{% macro among(months) %}({{ months | map("literal") | join(", ") or "null" }}){% endmacro %}
with chosen as (
    select * from {{ subscribers | identifier }}
    {% if eligible %}
    semi join {{ eligible | identifier }} using (snapshot, id)
    {% endif %}
),

-- Where all outcomes are known, the few leavers are enough to join with.
later_outcomes as (
    select month, subscriber_id, churned
    from outcomes
    where month in {{ among(whole_months + partial_months) }} and (churned or month in {{ among(partial_months) }})
),

cases as (
    select
        chosen.snapshot,
        chosen.id,
        {% for source in sources %}
        chosen.{{ source }},
        {% endfor %}
        chosen.snapshot = {{ now | literal }} as is_now,
        case
            when chosen.snapshot in {{ among(own_label_months) }} then chosen.label
            when chosen.snapshot in {{ among(whole_months) }} then coalesce(cast(later_outcomes.churned as tinyint), 0)
            else cast(later_outcomes.churned as tinyint)
        end as churned
    from chosen
    left join later_outcomes on chosen.snapshot = later_outcomes.month and chosen.id = later_outcomes.subscriber_id
)

select * from cases where churned is not null
